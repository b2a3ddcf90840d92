package io.rangefold.runtime.value;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * Up to a batch of parts of one type, wherever they lie in an array. It decodes what {@link
 * NestedCodec} encodes, in loops whose rounds do not wait for one another. It serves one thread.
 */
public final class NestedParts {
  private final int[] starts = new int[Batch.MAX_ROWS];
  private final int[] ends = new int[Batch.MAX_ROWS];
  private byte[] bytes = {};
  private int count;

  /** Begins on so many parts, whose places the caller then fills in. */
  public void reset(byte[] source, int parts) {
    bytes = source;
    count = parts;
  }

  /** Begins on so many parts that follow one another, and returns where the last one ends. */
  public int resetToRun(NestedCodec codec, byte[] source, int from, int parts) {
    reset(source, parts);
    int at = from;
    for (int i = 0; i < parts; i++) {
      starts[i] = at;
      at = codec.skip(source, at);
      ends[i] = at;
    }
    return at;
  }

  public int[] starts() {
    return starts;
  }

  /** Needed only for strings and nested parts. */
  public int[] ends() {
    return ends;
  }

  /** The parts as a column, or the field of them to which a path leads. Their places are lost. */
  public Column toColumn(NestedCodec codec, List<Integer> path, ColumnBuffer buffer) {
    if (path.isEmpty()) {
      return NoInline.get(() -> toColumn(codec, buffer));
    }
    NoInline.run(() -> narrowToField(codec, path.get(0)));
    return toColumn(codec.part(path.get(0)), path.subList(1, path.size()), buffer);
  }

  /**
   * Replaces each STRUCT by one of its fields. A NULL stays, and stands for its field. Where only
   * fields of one width follow, the field is found from the STRUCT's end without a search.
   */
  private void narrowToField(NestedCodec struct, int field) {
    NestedCodec part = struct.part(field);
    int before = width(struct, 0, field);
    int after = width(struct, field + 1, struct.type().fields().size());
    for (int i = 0; i < count; i++) {
      int start = starts[i];
      if (NestedCodec.isNull(bytes, start)) {
        ends[i] = start + 1;
        continue;
      }
      int at = NestedCodec.contents(start);
      if (before >= 0) {
        at += before;
      } else if (after >= 0 && part.width() > 0) {
        at = ends[i] - after - part.width();
      } else {
        for (int passed = 0; passed < field; passed++) {
          at = struct.part(passed).skip(bytes, at);
        }
      }
      starts[i] = at;
      ends[i] = after >= 0 ? ends[i] - after : part.skip(bytes, at);
    }
  }

  /** The bytes of the fields {@code [from, to)}, or -1 if that varies. */
  private static int width(NestedCodec struct, int from, int to) {
    int total = 0;
    for (int field = from; field < to; field++) {
      if (struct.part(field).width() == 0) {
        return -1;
      }
      total += struct.part(field).width();
    }
    return total;
  }

  /** The parts as a column. Strings and nested parts are copied. */
  public Column toColumn(NestedCodec codec, ColumnBuffer buffer) {
    DataType type = codec.type();
    Dictionary strings = type.hasDictionary() ? copy(codec) : null;
    boolean hasNulls;
    if (strings != null) {
      RowLists.widen(0, RowLists.ASCENDING, count, buffer.words());
      hasNulls = hasNulls();
    } else if (codec.form == NestedCodec.Form.INTEGER) {
      hasNulls = readIntegers(codec.unused, buffer.words());
    } else {
      readWords(codec, buffer);
      hasNulls = hasNulls();
    }
    return Column.of(type.layout(), buffer::words, strings, hasNulls ? flagNulls(buffer) : null);
  }

  /** Returns whether any is NULL. */
  private boolean readIntegers(int unusedBits, long[] words) {
    int tags = 0;
    for (int i = 0; i < count; i++) {
      tags |= bytes[starts[i]];
      words[i] = NestedCodec.key(bytes, starts[i] + 1) >> unusedBits;
    }
    return (tags & NestedCodec.NULL) != 0;
  }

  private void readWords(NestedCodec codec, ColumnBuffer buffer) {
    long[] words = buffer.words();
    long[] highs = codec.type().isWide() ? buffer.highs() : null;
    for (int i = 0; i < count; i++) {
      words[i] = codec.word(bytes, starts[i]);
      if (highs != null) {
        highs[i] = NestedCodec.isNull(bytes, starts[i]) ? 0 : codec.high(bytes, starts[i]);
      }
    }
  }

  private boolean hasNulls() {
    int tags = 0;
    for (int i = 0; i < count; i++) {
      tags |= bytes[starts[i]];
    }
    return (tags & NestedCodec.NULL) != 0;
  }

  private boolean[] flagNulls(ColumnBuffer buffer) {
    boolean[] nulls = buffer.nulls();
    long[] words = buffer.words();
    for (int i = 0; i < count; i++) {
      nulls[i] = NestedCodec.isNull(bytes, starts[i]);
      words[i] = nulls[i] ? 0 : words[i];
    }
    return nulls;
  }

  /** Strings are copied as they are, and then searched for escapes all at once. */
  private Dictionary copy(NestedCodec codec) {
    int framing = codec.afterContents(NestedCodec.contents(0));
    int[] offsets = new int[count + 1];
    for (int i = 0; i < count; i++) {
      offsets[i + 1] = offsets[i] + Math.max(0, ends[i] - starts[i] - framing);
    }
    int size = offsets[count];
    byte[] copies = new byte[size + 2 * Long.BYTES];
    for (int i = 0; i < count; i++) {
      ByteStrings.append(bytes, starts[i] + 1, copies, offsets[i], offsets[i + 1] - offsets[i]);
    }
    if (codec.form == NestedCodec.Form.STRING && NestedCodec.nextSpecial(copies, 0, size) < size) {
      unescape(copies, offsets);
    }
    return count == 0 ? Dictionary.EMPTY : new Dictionary(copies, offsets, count, false);
  }

  private static void unescape(byte[] text, int[] offsets) {
    for (int i = 1, at = 0, size = 0; i < offsets.length; offsets[i++] = size) {
      for (; at < offsets[i]; at++) {
        text[size++] = (byte) (text[at] == NestedCodec.ESCAPE ? text[++at] - 1 : text[at]);
      }
    }
  }
}
