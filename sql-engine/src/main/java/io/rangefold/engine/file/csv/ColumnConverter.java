package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.TextParser;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** One thread's converter of a column's cells to its type, a batch at a time. */
abstract class ColumnConverter extends CellSink {
  private final String name;
  final ColumnBuffer output = new ColumnBuffer();
  final long[] words = output.words();
  final boolean[] nulls = output.nulls();
  final ColumnReading reading;
  private boolean someNull;

  ColumnConverter(String name, ColumnReading reading) {
    this.name = name;
    this.reading = reading;
  }

  /** Ends a batch, given the line of each of its rows. */
  abstract Column finish(int rows, IntToLongFunction lines);

  @Override
  void addNull(int row) {
    words[row] = 0;
    nulls[row] = true;
    someNull = true;
  }

  /** The batch's NULL flags, unless none is set. The next batch starts afresh. */
  final boolean @Nullable [] takeNulls() {
    boolean[] taken = someNull ? nulls : null;
    someNull = false;
    return taken;
  }

  /** The error for a cell. If it is doubtful, other rows of its file may show how to read it. */
  final RangefoldException misfit(long line, String cell, boolean doubtful) {
    byte[] bytes = cell.getBytes(UTF_8);
    String problem =
        "line %d, column \"%s\": %s does not fit the type %s"
            .formatted(line, name, TextParser.quote(bytes, 0, bytes.length), reading.type());
    boolean number = reading.spellings().get(0) instanceof NumberSpelling;
    ErrorCode code = number ? ErrorCode.INVALID_CAST : ErrorCode.INVALID_DATETIME;
    if (doubtful && reading.sampled()) {
      return new RangefoldException(
          code,
          problem
              + " as the first rows have it. Give sample_size = -1 to infer from all rows, or"
              + " declare the column in types",
          new SampleTooSmall());
    }
    boolean spelt = !reading.type().hasDictionary() && reading.type().kind() != TypeKind.UUID;
    String fix = (!spelt ? "" : number ? "decimal_separator or " : "dateformat or ") + "nullstr";
    return new RangefoldException(
        code, problem + ". If the file spells values its own way, give " + fix);
  }
}
