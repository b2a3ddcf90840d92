package io.rangefold.engine.file;

import io.rangefold.engine.catalog.ColumnPath;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of several files, matched by name, each with a type that holds those of all. */
final class MatchedColumns {
  private final List<Dataset> files;
  private final List<Field> fields = new ArrayList<>();
  private final List<String> conflicts = new ArrayList<>();

  /** A file's column, or a field in it, by its place among the file's paths. */
  record Stored(Dataset file, int place) {
    DataType type() {
      return file.paths().get(place).field().type();
    }

    /** See {@link Dataset#valueType}. */
    DataType valueType() {
      return file.unsupportedType(place) == null ? file.valueType(place) : DataType.UNTYPED;
    }
  }

  /** Where types cannot be reconciled, the first among the files that are read prevails. */
  MatchedColumns(List<Dataset> files, Predicate<Dataset> isRead) {
    this.files = files;
    Map<String, List<Stored>> columns = new LinkedHashMap<>();
    for (Dataset file : files) {
      for (int i = 0; i < file.fields().size(); i++) {
        String name = file.fields().get(i).name().toLowerCase(Locale.ROOT);
        columns.computeIfAbsent(name, first -> new ArrayList<>()).add(new Stored(file, i));
      }
    }
    InputFile.checkSize("The list of columns", columns.size(), UniqueColumnNames.MAX_COLUMNS);
    for (List<Stored> column : columns.values()) {
      String name = column.get(0).file.fields().get(column.get(0).place).name();
      fields.add(new Field(name, commonType(name, column, isRead).settled(), true));
    }
  }

  List<Field> fields() {
    return fields;
  }

  boolean readsFields() {
    return files.get(0).readsFields();
  }

  boolean takesExtractions() {
    return files.get(0).takesExtractions();
  }

  /** The file with the most columns. */
  InputFile widest() {
    return Collections.max(files, Comparator.comparingInt(file -> file.fields().size())).file();
  }

  /** A sentence for each column whose types cannot be reconciled. */
  List<String> conflicts() {
    return conflicts;
  }

  /**
   * Where a file has a column, or a field of it; null if it lacks that. If something other than a
   * STRUCT stands on the way to the field, that is the answer.
   *
   * @param usualPlace where the column is likely to be
   */
  static @Nullable Stored find(Dataset file, String column, int usualPlace, List<String> names) {
    List<Field> columns = file.fields();
    int place = usualPlace;
    if (place >= columns.size() || !columns.get(place).name().equalsIgnoreCase(column)) {
      place = indexOf(columns, column);
    }
    for (int i = 0; i < names.size() && place >= 0; i++) {
      ColumnPath path = file.paths().get(place);
      if (path.field().type().kind() != TypeKind.STRUCT) {
        break;
      }
      int field = path.field().type().fieldIndex(names.get(i));
      place = field < 0 ? -1 : path.firstChild() + field;
    }
    return place < 0 ? null : new Stored(file, place);
  }

  static int indexOf(List<Field> columns, String name) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  /** A column, or a field of it, in each file that has it. */
  List<Stored> findAll(String column, int usualPlace, List<String> names) {
    return files.stream()
        .map(file -> find(file, column, usualPlace, names))
        .filter(Objects::nonNull)
        .toList();
  }

  /**
   * Says how a column differs between one file and another, which has the table's type if any has.
   */
  static String difference(Field column, Stored one, List<Stored> all) {
    Stored other =
        all.stream()
            .filter(each -> !each.type().equals(one.type()))
            .min(Comparator.comparing(each -> !each.type().equals(column.type())))
            .orElse(one);
    return "\"%s\" is %s in '%s', and %s in '%s'"
        .formatted(
            column.name(),
            one.type(),
            one.file.file().name(),
            other.type(),
            other.file.file().name());
  }

  /**
   * Estimates from those of some files. If each file has few values, they are taken to repeat, and
   * otherwise to be as varied as their range allows.
   *
   * @param bounded whether these are all the files, so that their range is the table's
   */
  static ColumnStatistics estimate(List<Stored> column, DataType type, boolean bounded) {
    double rows = 0;
    double nulls = 0;
    double most = 0;
    double min = bounded ? Double.POSITIVE_INFINITY : Double.NaN;
    double max = -min;
    for (Stored stored : column) {
      double own = stored.file.rowCount();
      ColumnStatistics part = stored.file.column(stored.place);
      if (bounded && column.size() == 1) {
        return part;
      } else if (own > 0) {
        rows += own;
        nulls += own * part.nullShare();
        most = part.distinct() < own / 10 ? Math.max(most, part.distinct()) : Double.NaN;
        boolean empty = part.nullShare() == 1;
        min = empty ? min : Math.min(min, part.min());
        max = empty ? max : Math.max(max, part.max());
      }
    }
    if (rows == 0 || min > max) {
      return ColumnStatistics.UNKNOWN;
    }
    double span = (max - min) * Math.pow(10, type.scale()) + 1;
    return new ColumnStatistics(
        Double.isNaN(most) ? Math.min(span, rows) : most, nulls / rows, min, max);
  }

  private DataType commonType(String name, List<Stored> column, Predicate<Dataset> isRead) {
    DataType first = column.get(0).type();
    if (column.stream().allMatch(stored -> stored.type().equals(first))) {
      return first;
    }
    List<Stored> typed =
        column.stream().sorted(Comparator.comparing(stored -> !isRead.test(stored.file))).toList();
    DataType values =
        typed.stream().map(Stored::valueType).distinct().reduce(DataType.UNTYPED, Widening::merge);
    DataType type = typed.stream().map(Stored::type).distinct().reduce(values, Widening::complete);
    typed.stream()
        .filter(stored -> !Widening.fits(stored.valueType(), type))
        .limit(1)
        .forEach(
            odd -> conflicts.add("Column " + difference(new Field(name, type, true), odd, typed)));
    return type;
  }
}
