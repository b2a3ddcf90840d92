package io.rangefold.engine.statement;

import static io.rangefold.engine.type.ColumnNameMatcher.NO_MATCH;

import com.google.common.primitives.Ints;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.type.ColumnNameMatcher;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.filter.Project;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** An application's rows, with the names and types of the table's columns that they match. */
final class AppendedRows extends ScannableTable {
  private final ScannableTable rows;
  private final List<ColumnCasts.Cast> casts = new ArrayList<>();

  /**
   * Rows with a name that the table lacks can only go in by position, so they are refused if any
   * other name asks for a different place.
   *
   * @param caster compiles the cast of a column from one type to another
   */
  AppendedRows(
      ScannableTable rows, TableSchema table, BiFunction<DataType, DataType, Projection> caster) {
    this.rows = rows;
    List<String> names = rows.fields().stream().map(Field::name).toList();
    List<String> columns = table.columnNames();
    int[] places = ColumnNameMatcher.match(names, columns);
    int unknown = Ints.indexOf(places, NO_MATCH);
    for (int i = 0; i < places.length; i++) {
      if (unknown >= 0 && places[i] != NO_MATCH && places[i] != i) {
        throw new RangefoldException(
            ErrorCode.UNKNOWN_COLUMN,
            "The rows cannot go by position, since \"%s\" is column %d of table \"%s\", nor by name, since it has no column \"%s\"%s"
                .formatted(
                    names.get(i),
                    places[i] + 1,
                    table.name(),
                    names.get(unknown),
                    NearMatch.hint(names.get(unknown), columns)));
      }
      Field field = rows.fields().get(i);
      String name = places[i] == NO_MATCH ? field.name() : columns.get(places[i]);
      int place = unknown < 0 ? places[i] : i;
      // The statement refuses a column for which the table has no place.
      DataType type = place < columns.size() ? table.fields().get(place).type() : field.type();
      DataType own = ColumnNameMatcher.respell(field.type(), type);
      casts.add(
          own.equals(type)
              ? new ColumnCasts.Cast(new Field(name, type, field.nullable()), null)
              : new ColumnCasts.Cast(
                  new Field(name, type, true),
                  RangefoldException.in(ColumnCasts.place(name), () -> caster.apply(own, type))));
    }
  }

  @Override
  public List<Field> fields() {
    return casts.stream().map(ColumnCasts.Cast::target).toList();
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return new Project(
        rows.scan(columns, List.of()), new ColumnCasts(columns.stream().map(casts::get).toList()));
  }

  @Override
  public double rowCount() {
    return rows.rowCount();
  }
}
