package io.rangefold;

import static io.rangefold.RangefoldTest.assertFails;
import static io.rangefold.RangefoldTest.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.error.ErrorCode;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test ends by checking, with the database still open, that no Arrow memory is held. */
class ArrowApiTest {
  private static final int ROWS = 200_000;

  private final BufferAllocator allocator = new RootAllocator();
  private final Rangefold db = Rangefold.open();

  @AfterEach
  void nothingLeaked() {
    try (db;
        allocator) {
      assertThat(allocator.getAllocatedMemory()).isZero();
    }
  }

  private VectorSchemaRoot registerNumbers() {
    BigIntVector numbers = new BigIntVector("x", allocator);
    for (int i = 0; i < ROWS; i++) {
      numbers.setSafe(i, i);
    }
    numbers.setValueCount(ROWS);
    VectorSchemaRoot root = VectorSchemaRoot.of(numbers);
    db.register("t", TableData.of(root));
    return root;
  }

  @Test
  void aRootIsReadAsItIsAtEachStatement() {
    try (VectorSchemaRoot root = registerNumbers()) {
      assertThat(texts(db.query("SELECT COUNT(DISTINCT x) FROM t"))).containsExactly("200000");
      root.getVector(0).setNull(1);
      root.setRowCount(3);
      assertThat(texts(db.query("SELECT x FROM t"))).containsExactly("0", null, "2");
    }
  }

  @Test
  void nanosecondsAndInfinityGoInAndComeOut() throws IOException {
    TimeStampNanoVector times = new TimeStampNanoVector("t", allocator);
    times.setSafe(0, -1);
    times.setSafe(1, Long.MAX_VALUE);
    times.setValueCount(2);
    try (VectorSchemaRoot root = VectorSchemaRoot.of(times)) {
      db.register("t", TableData.of(root));

      assertThat(texts(db.query("SELECT t::VARCHAR FROM t")))
          .containsExactly("1969-12-31 23:59:59.999999999", "infinity");
      try (ArrowReader reader = db.query("SELECT t FROM t").toArrow(allocator)) {
        assertThat(reader.loadNextBatch()).isTrue();
        assertThat(reader.getVectorSchemaRoot().equals(root)).isTrue();
      }
    }
  }

  @Test
  void aDurationWithNanosecondsIsAnError() {
    FieldType type = FieldType.nullable(new ArrowType.Duration(TimeUnit.NANOSECOND));
    DurationVector waits = new DurationVector("wait", type, allocator);
    waits.setSafe(0, 1001);
    waits.setValueCount(1);
    try (VectorSchemaRoot root = VectorSchemaRoot.of(waits)) {
      db.register("t", TableData.of(root));

      assertFails(ErrorCode.DATETIME_OUT_OF_RANGE, () -> texts(db.query("SELECT wait FROM t")));
    }
  }

  @Test
  void aClosedRootIsAnError() {
    registerNumbers().close();
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> db.query("SELECT x FROM t"));
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> db.query("SELECT COUNT(*) FROM t"));
  }

  @Test
  void aResultThatIsBeingReadKeepsTheBuffersOfAClosedRoot() {
    VectorSchemaRoot root = registerNumbers();
    Iterator<Row> rows = db.query("SELECT x FROM t").iterator();
    root.close();
    assertThat(allocator.getAllocatedMemory()).isPositive();
    for (long expected = 0; expected < ROWS; expected++) {
      assertThat(rows.next().getLong(0)).isEqualTo(expected);
    }
    assertThat(rows.hasNext()).isFalse();
  }

  @Test
  void abandonedAndFailedQueriesLetGoOfARoot() {
    VectorSchemaRoot root = registerNumbers();
    db.query("SELECT x FROM t").close();
    assertFails(ErrorCode.DIVISION_BY_ZERO, () -> db.execute("SELECT 1 / (x - 150000) FROM t"));
    root.close();
  }

  /** Strings differ only in their length or last byte, on both sides of the sizes of words. */
  @ParameterizedTest
  @ValueSource(ints = {1, 40, 3000, 9000})
  void textOfFewOrManyValuesIsJoinedAndGrouped(int values) {
    try (VarCharVector words = new VarCharVector("w", allocator)) {
      for (int i = 0; i < ROWS; i++) {
        // The later rows have values that the earlier lack.
        int value = i * 31 % (i < ROWS / 2 ? values / 2 + 1 : values);
        String word = "\0".repeat(value % 19) + (value < 19 ? "" : "" + value / 19);
        if (i % 1001 != 7) {
          words.setSafe(i, word.getBytes(UTF_8));
        }
      }
      words.setValueCount(ROWS);
      db.register("t", TableData.of(VectorSchemaRoot.of(words)));
      String sql = "SELECT SUM(n * LENGTH(w)) || '/' || COUNT(*) FROM (%s) AS q";
      String pairs = "SELECT a.w, COUNT(b.w) AS n FROM t a LEFT JOIN t b ON a.w = b.w GROUP BY a.w";
      Map<String, Long> counts =
          texts(db.query("SELECT w FROM t")).stream()
              .filter(Objects::nonNull)
              .collect(groupingBy(word -> word, counting()));
      long sum =
          counts.entrySet().stream()
              .mapToLong(word -> word.getValue() * word.getValue() * word.getKey().length())
              .sum();
      assertThat(texts(db.query(sql.formatted(pairs))))
          .containsExactly(sum + "/" + (counts.size() + 1));
    }
  }

  @Test
  void dictionariesAreLookedUp() {
    DictionaryEncoding encoding = new DictionaryEncoding(1, false, new ArrowType.Int(32, true));
    try (VarCharVector names = new VarCharVector("names", allocator);
        IntVector codes =
            new IntVector(
                "name", new FieldType(true, encoding.getIndexType(), encoding), allocator)) {
      names.setSafe(0, "a".getBytes(UTF_8));
      names.setSafe(1, "b".getBytes(UTF_8));
      names.setValueCount(2);
      codes.setSafe(0, 1);
      codes.setSafe(2, 0);
      codes.setValueCount(3);
      db.register(
          "t",
          TableData.of(
              VectorSchemaRoot.of(codes),
              new MapDictionaryProvider(new Dictionary(names, encoding))));
      assertThat(texts(db.query("SELECT name FROM t"))).containsExactly("b", null, "a");
    }
  }

  @Test
  void aResultStreamsThroughArrowIntoATable() throws IOException {
    db.execute(
        """
        CREATE TABLE source AS
        SELECT i, NULLIF('n' || i, 'n7') AS name, i * 0.01 AS price, i % 2 = 0 AS even,
               TIMESTAMP '2026-01-01' + i * INTERVAL '1 microsecond' AS ts
        FROM generate_series(1, 100000) AS g(i);
        CREATE TABLE target AS SELECT * FROM source LIMIT 0""");
    try (ArrowReader reader = db.query("SELECT * FROM source").toArrow(allocator)) {
      assertThat(db.append("target", TableData.of(reader))).isEqualTo(100_000);
    }
    assertThat(db.execute("SELECT * FROM source INTERSECT SELECT * FROM target"))
        .isEqualTo(100_000);
  }

  @Test
  void vectorsAreAppendedByName() throws IOException {
    db.execute("CREATE TABLE moves (from_account INTEGER, to_account INTEGER)");
    try (ArrowReader reader =
        db.query("SELECT 2 AS toAccount, 1 AS fromAccount").toArrow(allocator)) {
      db.append("moves", TableData.of(reader));
    }
    try (ArrowReader reader =
        db.query("SELECT 4 AS TO_ACCOUNT, 3 AS fromAccount").toArrow(allocator)) {
      reader.loadNextBatch();
      db.append("moves", TableData.of(reader.getVectorSchemaRoot()));
    }
    try (ArrowReader reader = db.query("SELECT 6 AS toAccount, 5 AS payer").toArrow(allocator)) {
      assertFails(ErrorCode.UNKNOWN_COLUMN, () -> db.append("moves", TableData.of(reader)));
    }
    assertThat(texts(db.query("SELECT from_account || '>' || to_account FROM moves ORDER BY 1")))
        .containsExactly("1>2", "3>4");
  }

  @Test
  void aSecondScanOfAReaderIsAnError() throws IOException {
    try (ArrowReader reader =
        db.query("SELECT * FROM generate_series(1, 100000)").toArrow(allocator)) {
      db.register("t", TableData.of(reader));
      assertThat(texts(db.query("SELECT * FROM t LIMIT 1"))).containsExactly("1");
      assertFails(ErrorCode.INVALID_CURSOR_STATE, () -> db.query("SELECT * FROM t"));
    }
  }

  @Test
  void aKeyedRangeAggregateIsFoldedThoughAReaderHasNoStatistics() throws IOException {
    try (ArrowReader a = db.query("SELECT 1 AS id, 2 AS sym, 3 AS ts").toArrow(allocator);
        ArrowReader t = db.query("SELECT 2 AS sym, 3 AS ts").toArrow(allocator)) {
      db.register("a", TableData.of(a));
      db.register("t", TableData.of(t));
      String sql =
          "SELECT a.id, COUNT(*) FROM a JOIN t ON t.sym = a.sym AND t.ts <= a.ts GROUP BY a.id";
      assertThat(texts(db.query("EXPLAIN " + sql)))
          .anyMatch(line -> line.contains("RangeAggregateJoin"));
      assertThat(texts(db.query(sql))).containsExactly("1");
    }
  }

  @Test
  void aStreamIsScannedOnceForAllReadersOfAWithItem() throws IOException {
    for (String item :
        List.of("FROM stream", "SELECT x FROM stream JOIN range(100) r(y) ON y < x")) {
      try (ArrowReader reader = db.query("FROM range(100) t(x)").toArrow(allocator)) {
        db.register("stream", TableData.of(reader));
        String sql =
            "WITH p AS (%s) SELECT (SELECT MAX(x) FROM p) + (SELECT MAX(x) FROM p WHERE x < 50)";
        assertThat(texts(db.query(sql.formatted(item)))).containsExactly("148");
      }
    }
  }

  @Test
  void anEmptyResultHasASchemaAndNoBatch() throws IOException {
    try (ArrowReader reader = db.query("SELECT 1 AS x WHERE FALSE").toArrow(allocator)) {
      assertThat(reader.getVectorSchemaRoot().getVector("x")).isInstanceOf(IntVector.class);
      assertThat(reader.loadNextBatch()).isFalse();
    }
  }
}
