package io.rangefold.engine.mapping;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedValue;
import java.lang.reflect.Array;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An array, a collection or an {@code Iterable}, which is a LIST. */
record ListType(Class<?> javaClass, JavaType element) implements JavaType {
  /** A value is read into the first of these that is of the declared class. */
  @SuppressWarnings("JdkObsolete") // No other Deque takes nulls.
  private static final List<Supplier<Collection<@Nullable Object>>> COLLECTIONS =
      List.of(ArrayList::new, LinkedHashSet::new, TreeSet::new, LinkedList::new);

  @Override
  public DataType typeFor(Iterable<?> values, Typing typing) {
    DataType expected = typing.expected(TypeKind.LIST);
    Typing inner = typing.part(expected == null ? null : expected.element());
    return DataType.list(element.typeFor(Parts.all(values, ListType::elements), inner));
  }

  private static Iterable<?> elements(Object value) {
    if (value instanceof Iterable<?> elements) {
      return elements;
    }
    return () ->
        IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).iterator();
  }

  @Override
  public Converter toSql(DataType target, boolean exact) {
    NestedCodec codec = new NestedCodec(target);
    Converter converter = element.toSql(target.element(), exact);
    return Converter.unlessNull(
        value -> {
          List<@Nullable Object> parts = new ArrayList<>();
          elements(value).forEach(each -> parts.add(converter.convert(each)));
          return NestedValue.of(codec, parts);
        });
  }

  @Override
  public Converter fromSql(DataType source, ZoneId zone) {
    if (source.kind() != TypeKind.LIST) {
      return JavaValues.onlyNull(source, javaClass);
    }
    NestedCodec codec = new NestedCodec(source);
    Converter converter = element.fromSql(source.element(), zone);
    Function<List<@Nullable Object>, Object> container =
        javaClass.isArray() ? this::toArray : collector();
    return Converter.unlessNull(
        value -> {
          List<@Nullable Object> parts = ((NestedValue) value).parts(codec);
          parts.replaceAll(converter::convert);
          return container.apply(parts);
        });
  }

  private Object toArray(List<@Nullable Object> parts) {
    Object array = Array.newInstance(javaClass.getComponentType(), parts.size());
    for (int i = 0; i < parts.size(); i++) {
      Array.set(array, i, parts.get(i));
    }
    return array;
  }

  private Function<List<@Nullable Object>, Object> collector() {
    Supplier<Collection<@Nullable Object>> empty = Containers.choose(COLLECTIONS, javaClass);
    return parts -> Containers.fill(empty.get(), collection -> collection.addAll(parts));
  }
}
