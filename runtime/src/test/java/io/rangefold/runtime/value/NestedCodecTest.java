package io.rangefold.runtime.value;

import static io.rangefold.runtime.type.DataType.BIGINT;
import static io.rangefold.runtime.type.DataType.BOOLEAN;
import static io.rangefold.runtime.type.DataType.DOUBLE;
import static io.rangefold.runtime.type.DataType.INTEGER;
import static io.rangefold.runtime.type.DataType.INTERVAL;
import static io.rangefold.runtime.type.DataType.SMALLINT;
import static io.rangefold.runtime.type.DataType.TINYINT;
import static io.rangefold.runtime.type.DataType.VARCHAR;
import static io.rangefold.runtime.type.DataType.decimal;
import static io.rangefold.runtime.type.DataType.list;
import static io.rangefold.runtime.type.DataType.map;
import static io.rangefold.runtime.type.DataType.tuple;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.type.DataType;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NestedCodecTest {
  @Test
  void bytesAreAsSpecified() {
    assertBytes(list(BOOLEAN), "[true, NULL]", "0181 0280");
    assertBytes(list(INTEGER), "[-1, NULL]", "017fffffff 0280000000");
    assertBytes(list(decimal(9, 2)), "[2.56]", "0180000100");
    assertBytes(list(decimal(19, 0)), "[-1]", "01 7fffffffffffffff ffffffffffffffff");
    assertBytes(list(DOUBLE), "[-0.0, -2]", "018000000000000000 014000000000000000");
    assertBytes(
        list(INTERVAL), "[1 month]", "01 800000000000001e 8000000000000000 8000000100000000");
    assertBytes(list(VARCHAR), "[a\0\1, NULL]", "01 61 0101 0102 00 02");
    assertBytes(list(list(TINYINT)), "[[1], [], NULL]", "01018100 0100 02");
    assertBytes(
        list(tuple(List.of(TINYINT, SMALLINT))), "[(1, 2), NULL]", "01 0181 018002 02 0280 028000");
    assertBytes(map(VARCHAR, TINYINT), "{a=1}", "01 016100 0181");
  }

  @Test
  void bytesAreOrderedAsValuesAre() {
    assertAscending(
        list(BIGINT), "[]; [-9223372036854775808]; [-1]; [-1, 0]; [-1, NULL]; [0]; [256]; [NULL]");
    assertAscending(list(DOUBLE), "[-inf]; [-1]; [-1e-300]; [0]; [1e-300]; [inf]; [nan]; [NULL]");
    assertAscending(list(decimal(38, 0)), "[-1e30]; [-1]; [0]; [1e19]; [1e30]; [NULL]");
    assertAscending(list(VARCHAR), "[]; ['']; ['', a]; [\0]; [\0a]; [\1]; [\2]; [é]; [NULL]");
    assertAscending(
        tuple(List.of(list(INTEGER), VARCHAR)),
        "([], z); ([1], z); ([1, 1], a); ([NULL], a); (NULL, a); (NULL, NULL)");
  }

  private static void assertBytes(DataType type, String value, String hex) {
    assertThat(HexFormat.of().formatHex(encode(type, value))).isEqualTo(hex.replace(" ", ""));
  }

  private static void assertAscending(DataType type, String values) {
    List<byte[]> encoded =
        Stream.of(values.split("; ", -1)).map(value -> encode(type, value)).toList();
    assertThat(encoded).isSortedAccordingTo(Arrays::compareUnsigned);
    assertThat(encoded.stream().map(HexFormat.of()::formatHex)).doesNotHaveDuplicates();
  }

  private static byte[] encode(DataType type, String value) {
    return new NestedParser(type, ZoneOffset.UTC)
        .parse(new Text().append(value), new Text())
        .toBytes();
  }
}
