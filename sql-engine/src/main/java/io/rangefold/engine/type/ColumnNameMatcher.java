package io.rangefold.engine.type;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Matches an application's names with columns, ignoring case and underscores, so that {@code
 * meanPrice} is {@code mean_price}. The closer spelling wins where there is a choice.
 */
public final class ColumnNameMatcher {
  public static final int NO_MATCH = -1;

  private static final List<BiPredicate<String, String>> CLOSEST_FIRST =
      List.of(String::equals, String::equalsIgnoreCase, ColumnNameMatcher::areAlike);

  private ColumnNameMatcher() {}

  /** For each name, the place of its column. Of columns with one name, that is the first. */
  public static int[] match(List<String> names, List<String> columns) {
    int[] places = new int[names.size()];
    Arrays.fill(places, NO_MATCH);
    List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
    List<Integer> free = new ArrayList<>(all);
    for (BiPredicate<String, String> rule : CLOSEST_FIRST) {
      for (int i = 0; i < places.length; i++) {
        if (places[i] == NO_MATCH) {
          places[i] = find(names.get(i), rule, columns, free);
          free.remove(Integer.valueOf(places[i]));
        }
      }
    }
    for (int i = 0; i < places.length; i++) {
      if (places[i] == NO_MATCH) {
        places[i] = find(names.get(i), ColumnNameMatcher::areAlike, columns, all);
      }
    }
    return places;
  }

  /** A type with the names of its fields, at any depth, spelt as another type spells them. */
  public static DataType respell(DataType type, DataType model) {
    if (!type.isNested() || type.kind() != model.kind() || type.isTuple() || model.isTuple()) {
      return type;
    }
    int[] places = match(names(type), names(model));
    List<Field> fields = new ArrayList<>();
    for (Field field : type.fields()) {
      int place = places[fields.size()];
      Field other = place == NO_MATCH ? field : model.fields().get(place);
      fields.add(new Field(other.name(), respell(field.type(), other.type()), field.nullable()));
    }
    boolean distinct = fields.stream().map(Field::name).distinct().count() == fields.size();
    return distinct ? new DataType(type.kind(), type.precision(), type.scale(), fields) : type;
  }

  private static List<String> names(DataType type) {
    return type.fields().stream().map(Field::name).toList();
  }

  private static int find(
      String name, BiPredicate<String, String> rule, List<String> columns, List<Integer> among) {
    List<Integer> found = among.stream().filter(i -> rule.test(name, columns.get(i))).toList();
    for (int other : found) {
      String first = columns.get(found.get(0));
      if (!first.equalsIgnoreCase(columns.get(other))) {
        throw new RangefoldException(
            ErrorCode.AMBIGUOUS_NAME,
            "\"%s\" matches both column \"%s\" and column \"%s\""
                .formatted(name, first, columns.get(other)));
      }
    }
    return found.isEmpty() ? NO_MATCH : found.get(0);
  }

  private static boolean areAlike(String one, String other) {
    return one.replace("_", "").equalsIgnoreCase(other.replace("_", ""));
  }
}
