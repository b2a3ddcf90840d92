package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedText;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Zone;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Formats rows as lines of UTF-8, for one thread. Each value is written as a cast to VARCHAR would
 * write it. Text is quoted where CSV requires that, and also where a reader could mistake it for
 * NULL or for part of the file's layout.
 */
final class Lines {
  /** What begins a note, the end of PostgreSQL's COPY, and a byte-order mark. */
  private static final String LAYOUT_MARKS = "#\\\uFEFF";

  private final DataType[] types;

  /** The columns whose values never need quotes. */
  private final boolean[] plain;

  /** For the nested columns. */
  private final @Nullable NestedCodec[] codecs;

  private final Zone zone;
  private final Text out;
  private final Text cell;
  private final Text view = new Text();
  private final Text delimiter;
  private final Text quote;
  private final Text nullText;

  /** The bytes that put a value in quotes. A character of several bytes is known by its first. */
  private final boolean[] special = new boolean[1 << Byte.SIZE];

  /** As {@link #special}, with what a reader looks for in the first line. */
  private final boolean[] specialAtFirst;

  Lines(List<DataType> types, CsvSyntax syntax, char delimiter, ZoneId zone, Reservation memory) {
    this.types = types.toArray(DataType[]::new);
    this.zone = new Zone(zone);
    this.out = new Text(memory);
    this.cell = new Text(memory);
    this.delimiter = new Text().append(String.valueOf(delimiter));
    this.quote = new Text().append(String.valueOf(syntax.quote()));
    this.nullText = new Text().append(syntax.nullText());
    mark("\r\n" + delimiter + syntax.quote(), special);
    specialAtFirst = special.clone();
    mark(Dialect.USUAL_DELIMITERS + LAYOUT_MARKS, specialAtFirst);
    boolean usual =
        Dialect.USUAL_DELIMITERS.indexOf(delimiter) >= 0
            && syntax.quote() == '"'
            && syntax.nullText().isEmpty();
    plain = new boolean[types.size()];
    codecs = new NestedCodec[types.size()];
    for (int i = 0; i < plain.length; i++) {
      plain[i] = usual && !types.get(i).isVariableSize();
      codecs[i] = types.get(i).isNested() ? new NestedCodec(types.get(i)) : null;
    }
  }

  /** The rows, with a line break between each two. */
  Text spell(List<Batch> batches, boolean startsFile) {
    boolean first = true;
    for (Batch batch : batches) {
      for (int row = 0; row < batch.rows(); row++) {
        if (!first) {
          out.appendByte('\n');
        }
        boolean showsLayout = (startsFile && first) || types.length == 1;
        appendRow(batch.columns(), row, showsLayout ? specialAtFirst : special);
        first = false;
      }
    }
    return out;
  }

  private void appendRow(Column[] columns, int row, boolean[] quoted) {
    for (int i = 0; i < columns.length; i++) {
      if (i > 0 && delimiter.length() == 1) {
        out.appendByte(delimiter.bytes()[0]);
      } else if (i > 0) {
        out.append(delimiter);
      }
      if (columns[i].isNull(row)) {
        out.append(nullText);
      } else if (plain[i]) {
        appendWords(types[i], columns[i], row, out);
      } else {
        appendValue(spell(types[i], codecs[i], columns[i], row), quoted);
      }
    }
  }

  private Text spell(DataType type, @Nullable NestedCodec codec, Column column, int row) {
    long word = column.words()[row];
    if (type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.JSON) {
      return view.view(column.dictionary(), word);
    } else if (codec != null) {
      return NestedText.append(codec, view.view(column.dictionary(), word), zone, cell.clear());
    } else if (type.kind() == TypeKind.VARBINARY) {
      return TextForm.appendBinary(view.view(column.dictionary(), word), cell.clear());
    }
    return appendWords(type, column, row, cell.clear());
  }

  private Text appendWords(DataType type, Column column, int row, Text target) {
    return TextForm.append(type, column.high(row), column.words()[row], zone, target);
  }

  private void appendValue(Text value, boolean[] quoted) {
    if (!needsQuotes(value, quoted)) {
      out.append(value);
      return;
    }
    out.append(quote);
    int from = value.start();
    for (int at = from; at < value.end(); at++) {
      if (value.bytes()[at] == quote.bytes()[0]
          && value.end() - at >= quote.length()
          && ByteStrings.same(value.bytes(), at, quote.bytes(), 0, quote.length())) {
        out.append(value.bytes(), from, at).append(quote);
        from = at;
      }
    }
    out.append(value.bytes(), from, value.end()).append(quote);
  }

  private boolean needsQuotes(Text value, boolean[] quoted) {
    byte[] bytes = value.bytes();
    boolean found = value.length() == 0 || (bytes[value.start()] & 0xFF) <= ' ';
    for (int at = value.start(); at < value.end(); at++) {
      found |= quoted[bytes[at] & 0xFF];
    }
    return found || value.sameAs(nullText);
  }

  private static void mark(String characters, boolean[] table) {
    characters
        .chars()
        .forEach(each -> table[Character.toString(each).getBytes(UTF_8)[0] & 0xFF] = true);
  }
}
