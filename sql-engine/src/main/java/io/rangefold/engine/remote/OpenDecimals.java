package io.rangefold.engine.remote;

import io.rangefold.runtime.type.DataType;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;

/**
 * Chooses a scale for the exact numbers whose declared type is no DECIMAL of ours, such as a bare
 * NUMERIC or the result of PostgreSQL's AVG. No one scale suits both money and quotients, so the
 * first rows decide.
 */
final class OpenDecimals {
  private static final int SAMPLE_ROWS = 1000;
  private static final int BARE_SCALE = 9;

  /** PostgreSQL gives a quotient 16 or 20 decimal places, depending on its value. */
  private static final int QUOTIENT_SCALE = 20;

  private OpenDecimals() {}

  static boolean isDeclared(int precision, int scale) {
    return precision > 0 && precision <= DataType.MAX_DIGITS && scale >= 0 && scale <= precision;
  }

  static boolean isOpen(ResultSetMetaData columns, int column) throws SQLException {
    int code = columns.getColumnType(column);
    return (code == Types.NUMERIC || code == Types.DECIMAL)
        && !isDeclared(columns.getPrecision(column), columns.getScale(column));
  }

  /** The type of a number, unless a sample shows that it needs another. */
  static DataType typeOf(int precision, int scale) {
    if (isDeclared(precision, scale)) {
      return DataType.decimal(precision, scale);
    }
    boolean hasScale = precision > 0 && scale >= 0 && scale <= DataType.MAX_DIGITS;
    return DataType.decimal(DataType.MAX_DIGITS, hasScale ? scale : BARE_SCALE);
  }

  /** Runs a query whose columns are all open, and gives the digits that each has used. */
  static List<Digits> sample(PreparedStatement query, int columns) throws SQLException {
    List<Digits> digits = Stream.generate(Digits::new).limit(columns).toList();
    query.setMaxRows(SAMPLE_ROWS);
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        for (int i = 0; i < columns; i++) {
          // NaN comes as a Double, and is an error only for a scan that reads it.
          if (rows.getObject(i + 1) instanceof BigDecimal number) {
            digits.get(i).add(number);
          }
        }
      }
    }
    return digits;
  }

  /** The most digits that some numbers have on each side of the point. */
  static final class Digits {
    private int whole;
    private int places;
    private int significantPlaces;

    private void add(BigDecimal number) {
      whole = Math.max(whole, number.precision() - number.scale());
      places = Math.max(places, number.scale());
      significantPlaces = Math.max(significantPlaces, number.stripTrailingZeros().scale());
    }

    /** The usual type if it has room, and otherwise one that leaves room for similar numbers. */
    DataType adjust(DataType usual) {
      int wanted = places > usual.scale() ? Math.max(places, QUOTIENT_SCALE) : usual.scale();
      int room = Math.max(0, DataType.MAX_DIGITS - whole);
      return DataType.decimal(
          DataType.MAX_DIGITS, wanted <= room ? wanted : Math.min(significantPlaces, room));
    }
  }
}
