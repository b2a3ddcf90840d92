package io.rangefold.engine.mapping;

import static io.rangefold.engine.type.ColumnNameMatcher.NO_MATCH;
import static java.util.Objects.requireNonNull;

import io.rangefold.engine.type.ColumnNameMatcher;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedValue;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A record or a bean, which is a STRUCT or a row. Its properties are matched with fields or columns
 * by a {@link ColumnNameMatcher}.
 *
 * @param types those of the properties
 */
public record ObjectType(ObjectClass objects, List<JavaType> types) implements JavaType {
  public List<Property> properties() {
    return objects.properties();
  }

  /** A field has the name of its property, as the expected type spells it. */
  @Override
  public DataType typeFor(Iterable<?> values, Typing typing) {
    DataType expected = typing.expected(TypeKind.STRUCT);
    List<Field> wanted = expected == null ? List.of() : expected.fields();
    int[] places = match(properties(), wanted);
    List<String> names = new ArrayList<>();
    List<DataType> parts = new ArrayList<>();
    for (Property property : properties()) {
      JavaType type = types.get(names.size());
      Field field = places[names.size()] == NO_MATCH ? null : wanted.get(places[names.size()]);
      Typing inner = typing.part(field == null ? null : field.type());
      names.add(field == null ? property.name() : field.name());
      parts.add(
          RangefoldException.in(
              property.place(), () -> type.typeFor(Parts.of(values, property.getter()), inner)));
    }
    return DataType.struct(names, parts);
  }

  @Override
  public Converter toSql(DataType target, boolean exact) {
    NestedCodec codec = new NestedCodec(target);
    int[] places = match(properties(), target.fields());
    Converter[] fields = new Converter[target.fields().size()];
    Arrays.fill(fields, (Converter) object -> null);
    for (int i = 0; i < places.length; i++) {
      Property property = properties().get(i);
      if (places[i] == NO_MATCH) {
        throw unmatched(property, target.fields(), "field");
      }
      Converter part = types.get(i).toSql(target.part(places[i]), exact);
      fields[places[i]] =
          Converter.unlessNull(object -> part.convert(property.getter().apply(object)))
              .in(property.place());
    }
    return Converter.unlessNull(
        object -> {
          @Nullable Object[] parts = new Object[fields.length];
          Arrays.setAll(parts, i -> fields[i].convert(object));
          return NestedValue.of(codec, Arrays.asList(parts));
        });
  }

  @Override
  public Converter fromSql(DataType source, ZoneId zone) {
    if (source.kind() != TypeKind.STRUCT) {
      return JavaValues.onlyNull(source, objects.type());
    }
    NestedCodec codec = new NestedCodec(source);
    Function<IntFunction<@Nullable Object>, Object> maker =
        maker(source.fields(), source.isTuple(), "field", zone);
    return Converter.unlessNull(value -> maker.apply(((NestedValue) value).parts(codec)::get));
  }

  /** Whether some property has the name of this field or column. */
  public boolean takes(Field field) {
    return Arrays.stream(match(properties(), List.of(field))).anyMatch(place -> place != NO_MATCH);
  }

  /** Makes an object of each row that has these columns. */
  public Function<IntFunction<@Nullable Object>, Object> fromRows(
      List<Field> columns, ZoneId zone) {
    return maker(columns, false, "column", zone);
  }

  private record Input(Property property, int place, Converter converter) {
    @Nullable Object read(IntFunction<@Nullable Object> values) {
      return converter.convert(values.apply(place));
    }
  }

  private Function<IntFunction<@Nullable Object>, Object> maker(
      List<Field> fields, boolean byPosition, String noun, ZoneId zone) {
    Function<@Nullable Object[], Object> constructor = objects.constructor();
    List<Input> inputs = inputs(fields, byPosition, noun, zone);
    if (objects.type().isRecord()) {
      return values -> {
        @Nullable Object[] arguments = new Object[inputs.size()];
        Arrays.setAll(arguments, i -> inputs.get(i).read(values));
        return constructor.apply(arguments);
      };
    }
    return values -> {
      Object bean = constructor.apply(new Object[0]);
      for (Input input : inputs) {
        requireNonNull(input.property.setter()).accept(bean, input.read(values));
      }
      return bean;
    };
  }

  /**
   * A record needs a value for each component. A bean may keep some defaults, but not while a value
   * is left over, since that is how a misspelt name looks.
   */
  private List<Input> inputs(List<Field> fields, boolean byPosition, String noun, ZoneId zone) {
    boolean isRecord = objects.type().isRecord();
    List<Property> settable =
        properties().stream().filter(each -> isRecord || each.setter() != null).toList();
    if (settable.isEmpty()) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH, objects.type().getName() + " has no property that can be set");
    }
    int[] places =
        byPosition && settable.size() == fields.size()
            ? IntStream.range(0, fields.size()).toArray()
            : match(settable, fields);
    long taken = Arrays.stream(places).filter(place -> place != NO_MATCH).distinct().count();
    List<Input> inputs = new ArrayList<>();
    for (int i = 0; i < places.length; i++) {
      Property property = settable.get(i);
      if (places[i] != NO_MATCH) {
        inputs.add(input(property, places[i], fields.get(places[i]), noun, zone));
      } else if (isRecord || taken < fields.size()) {
        throw unmatched(property, fields, noun);
      }
    }
    return inputs;
  }

  private Input input(Property property, int place, Field field, String noun, ZoneId zone) {
    JavaType type = types.get(properties().indexOf(property));
    String where = "%s \"%s\" for %s".formatted(noun, field.name(), property);
    return new Input(
        property,
        place,
        RangefoldException.in(where, () -> type.fromSql(field.type(), zone)).in(where));
  }

  private static int[] match(List<Property> properties, List<Field> fields) {
    return ColumnNameMatcher.match(
        properties.stream().map(Property::name).toList(),
        fields.stream().map(Field::name).toList());
  }

  private static RangefoldException unmatched(Property property, List<Field> fields, String noun) {
    return new RangefoldException(
        ErrorCode.UNKNOWN_COLUMN,
        "There is no %s for %s%s"
            .formatted(
                noun,
                property.place(),
                NearMatch.hint(property.name(), fields.stream().map(Field::name).toList())));
  }
}
