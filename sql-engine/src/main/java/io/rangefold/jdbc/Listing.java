package io.rangefold.jdbc;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.rangefold.engine.client.RowCursor;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Values;
import java.sql.ResultSet;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A small result that the driver makes itself. */
final class Listing {
  private final List<Field> fields;
  private final ZoneId zone;
  private final Deque<@Nullable Object[]> rows = new ArrayDeque<>();

  /** Takes column names separated by white space, each VARCHAR unless written {@code NAME:TYPE}. */
  Listing(String columns) {
    this(
        Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToStream(columns)
            .map(Listing::field)
            .toList(),
        ZoneOffset.UTC);
  }

  Listing(List<Field> fields, ZoneId zone) {
    this.fields = fields;
    this.zone = zone;
  }

  private static Field field(String column) {
    String[] nameAndType = column.split(":", 2);
    TypeKind kind = nameAndType.length == 1 ? TypeKind.VARCHAR : TypeKind.valueOf(nameAndType[1]);
    return new Field(nameAndType[0], DataType.of(kind), true);
  }

  /** Adds a row whose columns after those given are NULL. */
  Listing add(@Nullable Object... values) {
    rows.add(Arrays.copyOf(values, fields.size(), Object[].class));
    return this;
  }

  /** Sets a column of the last row. */
  Listing with(String column, @Nullable Object value) {
    rows.getLast()[fields.stream().map(Field::name).toList().indexOf(column)] = value;
    return this;
  }

  private @Nullable Batch nextBatch() {
    @Nullable Object[] row = rows.poll();
    if (row == null) {
      return null;
    }
    Column[] columns = new Column[row.length];
    Arrays.setAll(columns, i -> Values.column(fields.get(i).type(), row[i]));
    return new Batch(1, columns);
  }

  ResultSet toResultSet(JdbcStatement statement) {
    return new JdbcResultSet(statement, new RowCursor(fields, zone, this::nextBatch, rows::clear));
  }
}
