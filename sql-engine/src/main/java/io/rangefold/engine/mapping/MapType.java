package io.rangefold.engine.mapping;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedValue;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@code Map}, which is a MAP. It can also hold the fields of a STRUCT, by their names. */
record MapType(Class<?> javaClass, JavaType key, JavaType value) implements JavaType {
  /** A value is read into the first of these that is of the declared class. */
  private static final List<Supplier<Map<@Nullable Object, @Nullable Object>>> MAPS =
      List.of(LinkedHashMap::new, TreeMap::new);

  @Override
  public DataType typeFor(Iterable<?> maps, Typing typing) {
    DataType struct = typing.expected(TypeKind.STRUCT);
    if (struct != null) {
      return structFor(maps, struct, typing);
    }
    DataType map = typing.expected(TypeKind.MAP);
    return DataType.map(
        key.typeFor(
            Parts.all(maps, each -> ((Map<?, ?>) each).keySet()),
            typing.part(map == null ? null : map.element().part(0))),
        value.typeFor(
            Parts.all(maps, each -> ((Map<?, ?>) each).values()),
            typing.part(map == null ? null : map.element().part(1))));
  }

  /** The expected fields, with the types of the maps' values. */
  private DataType structFor(Iterable<?> maps, DataType expected, Typing typing) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    Parts.present(maps).forEach(map -> rows.add(fields((Map<?, ?>) map, expected)));
    List<DataType> types = new ArrayList<>();
    for (Field field : expected.fields()) {
      int place = types.size();
      types.add(
          value.typeFor(Parts.of(rows, row -> ((Object[]) row)[place]), typing.part(field.type())));
    }
    return expected.withParts(types);
  }

  private static @Nullable Object[] fields(Map<?, ?> map, DataType struct) {
    @Nullable Object[] fields = new Object[struct.fields().size()];
    map.forEach(
        (name, each) -> {
          int place = struct.fieldIndex(String.valueOf(name));
          if (place < 0 || fields[place] != null) {
            throw new RangefoldException(
                ErrorCode.TYPE_MISMATCH,
                "%s has no field for the key \"%s\"".formatted(struct, name));
          }
          fields[place] = each;
        });
    return fields;
  }

  @Override
  public Converter toSql(DataType target, boolean exact) {
    NestedCodec codec = new NestedCodec(target);
    if (target.kind() == TypeKind.STRUCT) {
      List<Converter> converters =
          target.fields().stream().map(field -> value.toSql(field.type(), exact)).toList();
      return Converter.unlessNull(
          map -> {
            @Nullable Object[] fields = fields((Map<?, ?>) map, target);
            Arrays.setAll(fields, i -> converters.get(i).convert(fields[i]));
            return NestedValue.of(codec, Arrays.asList(fields));
          });
    }
    Converter keys = key.toSql(target.element().part(0), exact);
    Converter values = value.toSql(target.element().part(1), exact);
    return Converter.unlessNull(
        map -> {
          List<NestedValue> entries = new ArrayList<>();
          ((Map<?, ?>) map)
              .forEach(
                  (name, each) ->
                      entries.add(
                          NestedValue.of(
                              codec.part(0),
                              Arrays.asList(keys.convert(name), values.convert(each)))));
          return NestedValue.of(codec, entries);
        });
  }

  @Override
  public Converter fromSql(DataType source, ZoneId zone) {
    if (source.kind() != TypeKind.MAP && source.kind() != TypeKind.STRUCT) {
      return JavaValues.onlyNull(source, javaClass);
    }
    NestedCodec codec = new NestedCodec(source);
    Supplier<Map<@Nullable Object, @Nullable Object>> empty = Containers.choose(MAPS, javaClass);
    EntryReader reader =
        source.kind() == TypeKind.MAP
            ? entryReader(codec.part(0), zone)
            : fieldReader(source, zone);
    return Converter.unlessNull(
        nested -> {
          List<@Nullable Object> parts = ((NestedValue) nested).parts(codec);
          Map<?, ?> map =
              Containers.fill(
                  empty.get(),
                  filled -> {
                    for (int i = 0; i < parts.size(); i++) {
                      reader.read(i, parts.get(i), filled);
                    }
                  });
          if (map.size() < parts.size()) {
            throw JavaValues.equalKeys();
          }
          return map;
        });
  }

  private interface EntryReader {
    void read(int index, @Nullable Object part, Map<@Nullable Object, @Nullable Object> into);
  }

  private EntryReader entryReader(NestedCodec entry, ZoneId zone) {
    Converter keys = key.fromSql(entry.type().part(0), zone);
    Converter values = value.fromSql(entry.type().part(1), zone);
    return (index, part, into) -> {
      List<@Nullable Object> pair = ((NestedValue) requireNonNull(part)).parts(entry);
      into.put(keys.convert(pair.get(0)), values.convert(pair.get(1)));
    };
  }

  private EntryReader fieldReader(DataType struct, ZoneId zone) {
    Converter names = key.fromSql(DataType.VARCHAR, zone);
    List<Field> fields = struct.fields();
    List<Converter> values =
        fields.stream()
            .map(field -> value.fromSql(field.type(), zone).in("field \"" + field.name() + '"'))
            .toList();
    return (index, part, into) ->
        into.put(names.convert(fields.get(index).name()), values.get(index).convert(part));
  }
}
