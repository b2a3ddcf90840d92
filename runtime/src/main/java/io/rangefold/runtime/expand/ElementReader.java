package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import org.jspecify.annotations.Nullable;

/** Decodes the elements of each row's list, no more than a batch of them at a time. */
final class ElementReader extends GeneratorReader {
  private final int column;
  private final NestedCodec codec;
  private final NestedCodec element;
  private final int maxTextBytes;
  private final Text list = new Text();
  private final Text view = new Text();
  private @Nullable DictionaryBuilder strings;
  private long textBytes;
  private int length;
  private int position;

  ElementReader(Generator.Elements elements, Query query) {
    super(elements.type());
    column = elements.list();
    codec = new NestedCodec(DataType.list(elements.type()));
    element = codec.part(0);
    maxTextBytes = query.threshold(Threshold.BATCH_TEXT_BYTES);
    strings = elements.type().hasDictionary() ? new DictionaryBuilder(0, 0) : null;
  }

  @Override
  long open(Batch input, int row) {
    Column lists = input.column(column);
    if (lists.isNull(row)) {
      length = 0;
    } else {
      position = list.view(lists.dictionary(), lists.words()[row]).start();
      length = codec.count(list);
    }
    return length;
  }

  @Override
  void skip(long count) {
    for (long i = 0; i < count; i++) {
      position = element.skip(list.bytes(), position);
    }
  }

  @Override
  void write(int at, int count) {
    if (strings != null) {
      writeStrings(strings, at, count);
    } else {
      writeWords(at, count);
    }
  }

  @Override
  long room() {
    long left = maxTextBytes - textBytes;
    return strings == null || length == 0 || list.end() - position <= left
        ? Long.MAX_VALUE
        : left * length / list.length();
  }

  @Override
  void clear() {
    super.clear();
    if (strings != null) {
      strings = new DictionaryBuilder(strings.size(), Math.min(textBytes, maxTextBytes));
      textBytes = 0;
    }
  }

  @Override
  protected @Nullable Dictionary dictionary() {
    return strings == null ? null : strings.build(false);
  }

  private void writeWords(int at, int count) {
    byte[] bytes = list.bytes();
    long[] words = buffer.words();
    boolean wide = element.type().isWide();
    for (int i = at; i < at + count; i++, position += element.width()) {
      words[i] = element.word(bytes, position);
      if (wide) {
        buffer.highs()[i] = element.high(bytes, position);
      }
      if (NestedCodec.isNull(bytes, position)) {
        writeNulls(i, 1);
      }
    }
  }

  private void writeStrings(DictionaryBuilder target, int at, int count) {
    byte[] bytes = list.bytes();
    long[] codes = buffer.words();
    for (int i = at; i < at + count; i++, position = element.skip(bytes, position)) {
      if (NestedCodec.isNull(bytes, position)) {
        writeNulls(i, 1);
      } else {
        element.view(bytes, position, view);
        codes[i] = target.add(view.bytes(), view.start(), view.end());
        textBytes += view.length();
      }
    }
  }
}
