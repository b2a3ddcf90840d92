package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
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
  private final IntToLongFunction lines;
  private final @Nullable CellParser parser;
  private final @Nullable UsualValues usual;
  private final ColumnBuffer output = new ColumnBuffer();

  /**
   * Makes a converter.
   *
   * @param sampled whether inference saw only some of the rows
   * @param lines gives the line of each row of the batch
   */
  ColumnConverter(
      String name,
      ColumnReading reading,
      boolean sampled,
      CsvOptions options,
      ZoneId zone,
      IntToLongFunction lines) {
    this.name = name;
    this.reading = reading;
    this.sampled = sampled;
    this.lines = lines;
    this.parser =
        reading.type().layout() == Layout.BYTES ? null : new CellParser(reading, options, zone);
    this.usual = parser != null && parser.takesSqlSpelling() ? new UsualValues(options) : null;
  }

  Column convert(Cells cells, int rows) {
    if (usual != null && usual.scan(cells, rows, output.words())) {
      Column quick = usual.convert(reading.type(), rows, output);
      if (quick != null) {
        return quick;
      }
    }
    cells.encode(rows);
    return parser == null ? strings(cells, rows) : values(parser, cells, rows);
  }

  private Column strings(Cells cells, int rows) {
    long[] codes = output.words();
    boolean[] nulls = output.nulls();
    boolean someNull = false;
    for (int row = 0; row < rows; row++) {
      nulls[row] = cells.isNull(row);
      someNull |= nulls[row];
      codes[row] = nulls[row] ? 0 : row;
    }
    Dictionary strings =
        reading.type().kind() == TypeKind.VARCHAR ? cells.toDictionary(rows) : binary(cells, rows);
    return new Column(codes, null, strings, someNull ? nulls : null);
  }

  private Dictionary binary(Cells cells, int rows) {
    DictionaryBuilder strings = new DictionaryBuilder(rows, cells.start(rows) / 2);
    Text text = new Text();
    Text value = new Text();
    for (int row = 0; row < rows; row++) {
      try {
        TextParser.parseBinary(
            text.view(cells.bytes(), cells.start(row), cells.end(row)), value.clear());
      } catch (RangefoldException e) {
        throw misfit(cells, row);
      }
      strings.add(value.bytes(), value.start(), value.end());
    }
    return strings.build(false);
  }

  private Column values(CellParser parser, Cells cells, int rows) {
    long[] words = output.words();
    long[] highs = reading.type().layout() == Layout.WIDE ? output.highs() : null;
    boolean[] nulls = output.nulls();
    boolean someNull = false;
    for (int row = 0; row < rows; row++) {
      int from = cells.trimmedStart(row);
      int to = cells.trimmedEnd(row, from);
      boolean isNull =
          from == to ? reading.emptyTextIsNull() || !cells.isQuoted(row) : cells.isNull(row);
      if (!isNull && (from == to || !parser.parse(cells.bytes(), from, to))) {
        throw misfit(cells, row);
      }
      nulls[row] = isNull;
      someNull |= isNull;
      words[row] = isNull ? 0 : parser.result().word();
      if (highs != null) {
        highs[row] = isNull ? 0 : parser.result().high();
      }
    }
    return new Column(words, highs, null, someNull ? nulls : null);
  }

  private RangefoldException misfit(Cells cells, int row) {
    String problem =
        "line %d, column \"%s\": %s does not fit the type %s"
            .formatted(
                lines.applyAsLong(row),
                name,
                TextParser.quote(cells.bytes(), cells.start(row), cells.end(row)),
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
