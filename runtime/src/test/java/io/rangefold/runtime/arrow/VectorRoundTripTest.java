package io.rangefold.runtime.arrow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedValue;
import io.rangefold.runtime.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorRoundTripTest {
  private static final int ROWS = 1001;

  private final RootAllocator allocator = new RootAllocator();

  @AfterEach
  void leaksNothing() {
    allocator.close();
  }

  static Stream<DataType> types() {
    DataType point = DataType.struct(List.of("x", "Y"), List.of(DataType.UUID, DataType.VARCHAR));
    return Stream.concat(
        Arrays.stream(TypeKind.values())
            .filter(kind -> kind != TypeKind.DECIMAL && !kind.isNested())
            .map(DataType::of),
        Stream.of(
            DataType.decimal(9, 2),
            DataType.decimal(38, 2),
            point,
            DataType.list(DataType.BOOLEAN),
            DataType.list(DataType.list(DataType.REAL)),
            DataType.list(point),
            DataType.map(DataType.VARCHAR, DataType.list(DataType.JSON)),
            DataType.struct(List.of("a", "b"), List.of(DataType.list(DataType.INTERVAL), point))));
  }

  @ParameterizedTest
  @MethodSource("types")
  void everyTypeComesBackAtAnyOffset(DataType type) {
    Column column = random(type);
    List<Field> fields = List.of(new Field("c", type, true));
    try (VectorSchemaRoot root = VectorSchemaRoot.create(ArrowTypes.toSchema(fields), allocator)) {
      VectorWriter writer = new VectorWriter(List.of(type), root);
      writer.start();
      for (int batch = 0; batch < 11; batch++) {
        writer.append(new Batch(ROWS, column));
      }
      writer.finish();

      assertThat(VectorReader.typeOf(root.getVector(0).getField(), null)).isEqualTo(type);
      VectorReader reader = reader(root.getVector(0));
      for (int batch = 0; batch < 11; batch++) {
        assertThat(cells(reader.read(batch * ROWS, ROWS), ROWS)).isEqualTo(cells(column, ROWS));
      }
    }
  }

  @Test
  void unsignedLongsWidenToDecimals() {
    try (UInt8Vector vector = new UInt8Vector("c", allocator)) {
      vector.setSafe(0, -1L);
      vector.setValueCount(1);

      assertThat(VectorReader.typeOf(vector.getField(), null)).isEqualTo(DataType.decimal(20, 0));
      assertThat(cells(reader(vector).read(0, 1), 1)).containsExactly("0:-1");
    }
  }

  @Test
  void viewsAreReadInlineAndFromTheirBuffers() {
    try (ViewVarCharVector vector = new ViewVarCharVector("c", allocator)) {
      vector.allocateNew();
      vector.setSafe(0, "short".getBytes(UTF_8));
      vector.setSafe(2, "longer than twelve bytes".getBytes(UTF_8));
      vector.setValueCount(3);

      assertThat(cells(reader(vector).read(0, 3), 3))
          .containsExactly("short", "NULL", "longer than twelve bytes");
    }
  }

  @Test
  void textThatIsNotUtf8IsRefused() {
    try (VarCharVector vector = new VarCharVector("c", allocator)) {
      vector.setSafe(0, new byte[] {(byte) 0xC3});
      vector.setSafe(1, new byte[] {(byte) 0xA9});
      vector.setValueCount(2);

      assertThatThrownBy(() -> reader(vector).read(0, 2))
          .hasMessageContaining("\"c\" holds text that is not UTF-8");
    }
  }

  @Test
  void aFieldMayHoldAnythingWhereItsStructIsNull() {
    try (StructVector structs = StructVector.empty("s", allocator)) {
      VarCharVector texts =
          structs.addOrGet("t", FieldType.nullable(ArrowType.Utf8.INSTANCE), VarCharVector.class);
      structs.allocateNew();
      texts.setSafe(0, new byte[] {(byte) 0xC3});
      structs.setValueCount(1);

      assertThat(cells(reader(structs).read(0, 1), 1)).containsExactly("NULL");
    }
  }

  private static Column random(DataType type) {
    Random random = new Random(1);
    return random(type, ROWS, random);
  }

  private static Column random(DataType type, int rows, Random random) {
    ColumnBuilder builder = new ColumnBuilder(type.layout(), rows);
    for (int row = 0; row < rows; row++) {
      long number = random.nextInt(200) - 100L;
      byte[] text = ("é" + number).getBytes(UTF_8);
      if (random.nextInt(5) == 0) {
        builder.addNull();
        continue;
      }
      switch (type.kind()) {
        case BOOLEAN, TIME -> builder.addWord(number & 1);
        case REAL, DOUBLE -> builder.addWord(Double.doubleToLongBits(number / 4.0));
        case VARCHAR, VARBINARY -> builder.addBytes(text, 0, text.length);
        case JSON -> builder.addBytes(text, 2, text.length);
        case LIST, STRUCT, MAP -> {
          byte[] nested = Values.bytes(randomNested(type, random));
          builder.addBytes(nested, 0, nested.length);
        }
        case INTERVAL, UUID -> builder.addWide(random.nextLong(), number);
        default -> builder.addWide(number >> 63, number);
      }
    }
    return builder.build();
  }

  private static NestedValue randomNested(DataType type, Random random) {
    List<@Nullable Object> parts = new ArrayList<>();
    int count = type.kind() == TypeKind.STRUCT ? type.fields().size() : random.nextInt(5);
    for (int i = 0; i < count; i++) {
      boolean isEntry = type.kind() == TypeKind.MAP;
      DataType part = isEntry ? type.element().part(1) : type.part(i);
      Object value = Values.get(part, random(part, 1, random), 0);
      parts.add(isEntry ? NestedValue.of(type.element(), Arrays.asList("k" + i, value)) : value);
    }
    return NestedValue.of(type, parts);
  }

  private static List<String> cells(Column column, int rows) {
    return IntStream.range(0, rows).mapToObj(row -> cell(column, row)).toList();
  }

  private static String cell(Column column, int row) {
    long word = column.words()[row];
    if (column.isNull(row)) {
      return word == 0 ? "NULL" : "NULL with a value";
    } else if (column.hasDictionary()) {
      Dictionary strings = column.dictionary();
      int start = strings.start((int) word);
      return new String(strings.bytes(), start, strings.end((int) word) - start, ISO_8859_1);
    }
    return (column.isWide() ? column.highs()[row] + ":" : "") + word;
  }

  private static VectorReader reader(FieldVector vector) {
    return VectorReader.open(vector, null, buffer -> {}).get();
  }
}
