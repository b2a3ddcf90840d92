package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import java.time.ZoneId;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** One thread's converter of a column's text to its type, a batch at a time. */
final class ColumnConverter {
  private final String name;
  private final ColumnReading reading;
  private final boolean sampled;
  private final @Nullable CellParser parser;
  private final @Nullable UsualValues usual;
  private final Cells cells;
  private final ColumnBuffer output = new ColumnBuffer();

  /**
   * Makes a converter.
   *
   * @param sampled whether inference saw only some of the rows
   */
  ColumnConverter(
      String name,
      ColumnReading reading,
      boolean sampled,
      CsvOptions options,
      ZoneId zone,
      Reservation memory) {
    this.name = name;
    this.reading = reading;
    this.sampled = sampled;
    this.parser =
        reading.type().layout() == Layout.BYTES ? null : new CellParser(reading, options, zone);
    this.usual =
        parser != null && parser.takesSqlSpelling()
            ? UsualValues.of(reading.type(), options)
            : null;
    this.cells = new Cells(options, usual, memory);
  }

  /** Where the batch's text is to be put. */
  Cells cells() {
    return cells;
  }

  /** Converts a batch, given the line of each of its rows. */
  Column convert(int rows, IntToLongFunction lines) {
    return parser == null ? strings(rows, lines) : values(parser, rows, lines);
  }

  private Column strings(int rows, IntToLongFunction lines) {
    long[] codes = output.words();
    boolean[] nulls = output.nulls();
    boolean someNull = false;
    for (int row = 0; row < rows; row++) {
      nulls[row] = cells.isNull(row);
      someNull |= nulls[row];
      codes[row] = nulls[row] ? 0 : row;
    }
    Dictionary strings =
        reading.type().kind() == TypeKind.VARCHAR ? cells.toDictionary() : binary(lines);
    return new Column(codes, null, strings, someNull ? nulls : null);
  }

  private Dictionary binary(IntToLongFunction lines) {
    DictionaryBuilder strings = new DictionaryBuilder(cells.count(), cells.bytes().length / 2);
    Text text = new Text();
    Text value = new Text();
    for (int cell = 0; cell < cells.count(); cell++) {
      try {
        TextParser.parseBinary(
            text.view(cells.bytes(), cells.start(cell), cells.end(cell)), value.clear());
      } catch (RangefoldException e) {
        throw misfit(cell, lines);
      }
      strings.add(value.bytes(), value.start(), value.end());
    }
    return strings.build(false);
  }

  private Column values(CellParser parser, int rows, IntToLongFunction lines) {
    long[] words = output.words();
    long[] highs = reading.type().layout() == Layout.WIDE ? output.highs() : null;
    boolean[] nulls = output.nulls();
    boolean someNull = usual != null && usual.convert(rows, words, nulls);
    for (int cell = 0; cell < cells.count(); cell++) {
      int from = cells.trimmedStart(cell);
      int to = cells.trimmedEnd(cell, from);
      boolean isNull =
          from == to ? reading.emptyTextIsNull() || !cells.isQuoted(cell) : cells.isNull(cell);
      if (!isNull && (from == to || !parser.parse(cells.bytes(), from, to))) {
        throw misfit(cell, lines);
      }
      int row = cells.row(cell);
      nulls[row] = isNull;
      someNull |= isNull;
      words[row] = isNull ? 0 : parser.result().word();
      if (highs != null) {
        highs[row] = isNull ? 0 : parser.result().high();
      }
    }
    return new Column(words, highs, null, someNull ? nulls : null);
  }

  private RangefoldException misfit(int cell, IntToLongFunction lines) {
    String problem =
        "line %d, column \"%s\": %s does not fit the type %s"
            .formatted(
                lines.applyAsLong(cells.row(cell)),
                name,
                TextParser.quote(cells.bytes(), cells.start(cell), cells.end(cell)),
                reading.type());
    ErrorCode code = reading.isTime() ? ErrorCode.INVALID_DATETIME : ErrorCode.INVALID_CAST;
    if (reading.inferred() && sampled) {
      return new RangefoldException(
          code,
          problem
              + ", which was inferred from the first rows. Give sample_size = -1 to infer from"
              + " all of them, or declare the column in types",
          new SampleTooSmall());
    }
    String options = reading.isTime() ? "dateformat or nullstr" : "decimal_separator or nullstr";
    return new RangefoldException(
        code, problem + ". If the file spells values its own way, give " + options);
  }
}
