package io.rangefold;

import static io.rangefold.RangefoldTest.assertFails;
import static io.rangefold.RangefoldTest.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.runtime.error.ErrorCode;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An application's objects as tables, results, parameters and the values of functions. */
class JavaObjectsTest {
  private static final UUID ID = UUID.fromString("f0000000-0000-0000-8000-00000000000a");

  private final Rangefold db = Rangefold.open();

  private record Home(String city, int zipCode) {}

  private record Pair<A, B>(A first, B second) {}

  private record Line(BigDecimal price, Instant at) {}

  @SuppressWarnings("ArrayRecordComponent") // It is compared recursively.
  private record Order(
      UUID id,
      Home home,
      List<? extends Line> lines,
      Set<DayOfWeek> days,
      Map<String, List<Optional<Long>>> counts,
      Optional<String> note,
      OptionalInt rank,
      int[][] grid,
      Pair<Pair<Integer, String>, byte[]> pair,
      char grade) {}

  static class Entity<K> {
    private K id;

    public K getId() {
      return id;
    }

    public void setId(K id) {
      this.id = id;
    }
  }

  static class Customer extends Entity<Long> {
    private String fullName = "nobody";
    private boolean active;
    private Home home;
    public List<String> tags;

    public String getFullName() {
      return fullName;
    }

    public void setFullName(String fullName) {
      this.fullName = fullName;
    }

    public boolean isActive() {
      return active;
    }

    public void setActive(boolean active) {
      this.active = active;
    }

    public Optional<Home> getHome() {
      return Optional.ofNullable(home);
    }

    public void setHome(Home home) {
      this.home = home;
    }

    public int getNameLength() {
      return fullName.length();
    }
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void nestedRecordsComeBackAsTheyWentIn() {
    List<Order> orders =
        List.of(
            new Order(
                ID,
                new Home("a\0'b", 1),
                Arrays.asList(
                    new Line(new BigDecimal("0.000000000001"), Instant.ofEpochSecond(5, 1)), null),
                Set.of(DayOfWeek.MONDAY),
                Map.of("k", List.of(Optional.of(1L), Optional.empty())),
                Optional.of(""),
                OptionalInt.of(3),
                new int[][] {{1, 2}, {}, null},
                new Pair<>(new Pair<>(1, null), new byte[] {0, 1}),
                'A'),
            new Order(
                null,
                null,
                List.of(),
                null,
                Map.of(),
                Optional.empty(),
                OptionalInt.empty(),
                null,
                null,
                'é'));
    db.register("orders", TableData.of(Order.class, orders));
    db.execute("CREATE TABLE kept AS FROM orders");
    Result result = db.query("FROM kept");

    assertThat(result.columns())
        .extracting(Result.Column::sqlType)
        .containsExactly(
            "UUID",
            "STRUCT(city VARCHAR, zipCode INTEGER)",
            "STRUCT(price DECIMAL(18, 12), at TIMESTAMPTZ_NS)[]",
            "VARCHAR[]",
            "MAP(VARCHAR, BIGINT[])",
            "VARCHAR",
            "INTEGER",
            "INTEGER[][]",
            "STRUCT(first STRUCT(first INTEGER, second VARCHAR), second VARBINARY)",
            "VARCHAR");
    assertThat(result.toList(Order.class)).usingRecursiveComparison().isEqualTo(orders);
  }

  @Test
  void beansHaveTheirPropertiesInTheOrderOfTheirFields() {
    Customer ann = new Customer();
    ann.setId(7L);
    ann.setFullName("Ann");
    ann.setActive(true);
    ann.setHome(new Home("Oslo", 1));
    ann.tags = List.of("x");
    db.register("customers", TableData.of(Customer.class, Set.of(ann)));

    assertThat(db.query("FROM customers").iterator().next())
        .hasToString(
            "[id=7, fullName=Ann, active=true, home={'city': Oslo, 'zipCode': 1}, tags=[x], nameLength=3]");
    assertThat(db.query("FROM customers").toList(Customer.class).get(0))
        .usingRecursiveComparison()
        .isEqualTo(ann);
  }

  @Test
  void aBeanKeepsItsDefaultsUnlessAColumnIsLeftOver() {
    assertThat(db.query("SELECT 1 AS id").toList(Customer.class).get(0).getFullName())
        .isEqualTo("nobody");
    assertThatThrownBy(() -> db.query("SELECT 1 AS id, 'x' AS fulname").toList(Customer.class))
        .hasMessageContainingAll("Customer.fullName", "fulname");
  }

  static class Account {
    private long id;
    public BigDecimal balance;

    public long getId() {
      return id;
    }
  }

  @Test
  void aGetterWithoutASetterHasItsFieldSet() {
    assertThat(db.query("SELECT 7 AS id, 1.5 AS balance").toList(Account.class))
        .extracting(Account::getId)
        .containsExactly(7L);
  }

  @Test
  void appendKeepsTheDigitsThatAnObjectHasGained() {
    Account account = new Account();
    account.balance = new BigDecimal("1.5");
    TableData accounts = TableData.of(Account.class, List.of(account));
    account.balance = new BigDecimal("1.2345");
    db.execute("CREATE TABLE t (id BIGINT, balance DECIMAL(10, 4))");
    db.append("t", accounts);
    assertThat(db.query("SELECT balance FROM t").toList(String.class)).containsExactly("1.2345");
  }

  private record Primitives(boolean z, byte b, short s, int i, long l, float f, double d) {}

  @Test
  void primitivesOfEveryClassComeBackAsTheyWentIn() {
    List<Primitives> rows =
        List.of(
            new Primitives(true, (byte) -1, (short) -2, -3, Long.MIN_VALUE, 0.1f, Double.NaN),
            new Primitives(false, (byte) 1, (short) 2, 3, Long.MAX_VALUE, Float.NaN, -0.1));
    db.register("t", TableData.of(Primitives.class, rows));
    assertThat(db.query("FROM t").toList(Primitives.class)).isEqualTo(rows);
    db.register("t", TableData.of(Primitives.class, Collections.singleton(null)));
    assertFails(ErrorCode.NULL_NOT_ALLOWED, () -> db.execute("SELECT l FROM t"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 IN ?                        | true
          list_sum(?)                   | 3
          list_sort(?)[2] + 1           | 3
          list_transform(?, x -> x * 2) | [4, 2]""")
  void aListParameterGivesItsTypeToTheFunctionThatTakesIt(String expression, String expected) {
    assertThat(db.query("SELECT " + expression, List.of(2, 1)).toList(String.class))
        .containsExactly(expected);
  }

  @Test
  void oneColumnIsReadAsItsValues() {
    assertThat(db.query("VALUES (1), (NULL)").toList(Long.class)).containsExactly(1L, null);
    assertThat(db.query("VALUES (1)").toList(long.class)).containsExactly(1L);
    assertThat(db.query("SELECT {zip_code: 1, city: 'a'} AS h").toList(Home.class))
        .containsExactly(new Home("a", 1));
    assertThat(db.query("SELECT ('a', 1)").toList(Home.class)).containsExactly(new Home("a", 1));
    assertThat(db.query("SELECT [{a: JSON '1', m: MAP {1: 'x'}}]").toList(Object.class))
        .containsExactly(List.of(Map.of("a", "1", "m", Map.of(1, "x"))));
    assertThat(db.query("SELECT [1.50]").toList(String.class)).containsExactly("[1.50]");
    assertFails(ErrorCode.NULL_NOT_ALLOWED, () -> db.query("VALUES (NULL)").toList(long.class));
    assertFails(ErrorCode.TYPE_MISMATCH, () -> db.query("SELECT 1, 2").toList(Long.class));
  }

  private record Resident(Home homeAddress) {}

  @Test
  void appendMatchesFieldsAsItMatchesColumns() {
    db.execute("CREATE TABLE t (home_address STRUCT(zip_code BIGINT, city TEXT))");
    List<Resident> residents = List.of(new Resident(new Home("a", 1)));
    db.append("t", TableData.of(Resident.class, residents));
    assertThat(db.query("FROM t WHERE home_address = ?", new Home("a", 1)).toList(Resident.class))
        .isEqualTo(residents);
  }

  @Test
  void aCastOfAppendNamesTheColumn() {
    db.execute("CREATE TABLE t (city DATE, zip_code SMALLINT)");
    assertThatThrownBy(() -> db.append("t", TableData.of(Home.class, List.of(new Home("x", 1)))))
        .hasMessageStartingWith("In column \"city\": 'x'");
    assertThatThrownBy(
            () -> db.append("t", TableData.of(Home.class, List.of(new Home(null, 99_999)))))
        .hasMessageStartingWith("In column \"zip_code\": The value 99999");
    assertThatThrownBy(() -> db.append("t", TableData.builder().column("city", new int[1]).build()))
        .hasMessageStartingWith("In column \"city\": Cannot cast");
  }

  private record Day(List<DayOfWeek> days, SortedSet<Integer> sorted) {}

  private record Legacy(List<Date> dates) {}

  private record Keyed(Map<String, Integer> counts) {}

  @Test
  void conversionErrorsNameTheColumnAndTheComponent() {
    assertThatThrownBy(
            () ->
                db.query("SELECT {city: 'a', zip_code: 'x'} AS home_address")
                    .toList(Resident.class))
        .hasMessageStartingWith(
            "In column \"home_address\" for Resident.homeAddress, field \"zip_code\" for Home.zipCode: ");
    assertThatThrownBy(() -> db.query("SELECT ['Moonday'] days, [1] sorted").toList(Day.class))
        .hasMessageContainingAll("Day.days", "Moonday");
    assertThatThrownBy(() -> db.query("SELECT NULL days, [NULL] sorted").toList(Day.class))
        .hasMessageContainingAll("Day.sorted", "NULL");
    assertThatThrownBy(() -> TableData.of(Legacy.class, List.of()))
        .hasMessageContainingAll("Legacy.dates", "java.util.Date");
    Map<String, Integer> nullKey = new HashMap<>();
    nullKey.put(null, 1);
    db.register("keyed", TableData.of(Keyed.class, List.of(new Keyed(nullKey))));
    assertThatThrownBy(() -> db.execute("FROM keyed"))
        .hasMessageContainingAll("Keyed.counts", "NULL");
    assertThatThrownBy(() -> db.query("SELECT ?, ?", 1, List.of(1, "a")))
        .hasMessageContaining("parameter 2");
    assertThatThrownBy(() -> db.query("SELECT DATE '2026-01-01' = ?", "x"))
        .hasMessageContaining("parameter 1");
  }

  private record Node(String name, Branch branch) {}

  private record Branch(Map<String, List<Node>> children) {}

  private record Growing<T>(Growing<List<T>> next) {}

  @Test
  void whatContainsItselfIsRefused() {
    assertThatThrownBy(() -> TableData.of(Node.class, List.of()))
        .hasMessageEndingWith("contains itself: Node.branch -> Branch.children -> Node");
    assertThatThrownBy(() -> db.query("SELECT 1").toList(Node.class))
        .hasMessageContaining("contains itself");
    assertThatThrownBy(() -> TableData.of(Growing.class, List.of()))
        .hasMessageContaining("contains itself");
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    loop.add(loop);
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> db.query("SELECT ?", loop));
  }

  @Test
  void aStreamIsTakenAsItIsReadAndOnlyOnce() {
    AtomicLong taken = new AtomicLong();
    db.register("endless", TableData.of(Long.class, Stream.generate(taken::incrementAndGet)));
    assertThat(taken).hasValue(0);
    assertThat(db.query("SELECT value FROM endless LIMIT 2").toList(Long.class))
        .containsExactly(1L, 2L);
    assertFails(ErrorCode.INVALID_CURSOR_STATE, () -> db.execute("FROM endless"));
  }

  @Test
  void aLateValueOfAStreamIsNeverRounded() {
    db.execute("CREATE TABLE t (value DECIMAL(30, 12))");
    assertThat(db.append("t", TableData.of(BigDecimal.class, prices(0)))).isEqualTo(3000);
    assertThatThrownBy(() -> db.append("t", TableData.of(BigDecimal.class, prices(2999))))
        .hasMessageContainingAll("\"value\"", "1E-12");
    assertThat(texts(db.query("SELECT SUM(value) FROM t"))).containsExactly("2999.000000000001");
  }

  private static Stream<BigDecimal> prices(int finest) {
    return IntStream.range(0, 3000).mapToObj(i -> BigDecimal.valueOf(1, i == finest ? 12 : 0));
  }

  @Test
  void aStreamThatFailsChangesNothing() {
    db.execute("CREATE TABLE t (value INT)");
    Stream<Integer> failing = IntStream.range(0, 5000).mapToObj(i -> 1 / (4000 - i));
    assertThatThrownBy(() -> db.append("t", TableData.of(Integer.class, failing)))
        .hasRootCauseInstanceOf(ArithmeticException.class);
    assertThat(db.execute("FROM t")).isZero();
  }

  @Test
  void anArrayOfPlainListsHasTheTypeOfItsElements() {
    List<?>[] lists = {List.of(1, 2L), null, List.of()};
    db.register("t", TableData.builder().column("l", lists).build());
    assertThat(texts(db.query("FROM t"))).containsExactly("[1, 2]", null, "[]");
    lists[1] = List.of(1.5);
    assertFails(ErrorCode.TYPE_MISMATCH, () -> db.execute("FROM t"));
  }

  private record Tagged(UUID id) {}

  @Test
  void uuidsOfRecordsAndFunctionsMeetText() {
    db.execute("CREATE TABLE texts (id VARCHAR)");
    db.register("tagged", TableData.of(Tagged.class, List.of(new Tagged(ID))));
    db.append("texts", TableData.of(Tagged.class, List.of(new Tagged(ID))));
    db.registerFunction("same", UUID.class, UUID.class, id -> id);
    assertThat(
            db.query(
                    """
                    SELECT same(b.id) AS id FROM tagged a JOIN texts b ON a.id = b.id
                    WHERE a.id LIKE 'f0%' AND length(a.id) = 36 AND a.id || '' = ? AND a.id IN (SELECT id FROM texts)""",
                    ID)
                .toList(Tagged.class))
        .containsExactly(new Tagged(ID));
  }

  public static Optional<Home> northmost(List<Home> homes) {
    return homes.stream().filter(home -> home.zipCode() > 5).findFirst();
  }

  @Test
  void functionsTakeAndGiveNestedValues() {
    db.registerFunction("northmost", ScalarFunction.ofMethod(JavaObjectsTest.class, "northmost"));
    db.registerFunction("f", long[].class, long.class, values -> Arrays.stream(values).sum());
    db.registerFunction(
        "f", String[].class, String[].class, words -> new String[] {String.join("+", words)});
    db.registerFunction("size", List.class, int.class, List::size);
    assertThat(
            db.query(
                    """
                    SELECT northmost([{zip_code: 1, city: 'a'}, {zip_code: 9, city: 'b'}]).city a, northmost([]) b,
                      f([1, 2]) c, f(['x', 'y']) d, size([[1], [2]]) e, size(?) f""",
                    List.of(LocalDate.EPOCH))
                .iterator()
                .next())
        .hasToString("[a=b, b=null, c=3, d=[x+y], e=2, f=1]");
    assertThatThrownBy(() -> db.execute("SELECT f([1, NULL])"))
        .hasMessageContainingAll("function f", "argument 1");
    assertFails(ErrorCode.UNKNOWN_FUNCTION, () -> db.execute("SELECT f([1.5])"));
    assertFails(ErrorCode.UNKNOWN_FUNCTION, () -> db.execute("SELECT northmost([{city: 'a'}])"));
    assertFails(
        ErrorCode.TYPE_MISMATCH, () -> db.registerFunction("g", int.class, List.class, List::of));
  }

  @Test
  void aggregatesTakeAndGiveNestedValues() {
    db.registerAggregate(
        "total",
        int[].class,
        Home.class,
        0,
        (sum, values) -> sum + Arrays.stream(values).sum(),
        Integer::sum,
        sum -> new Home("all", sum));
    assertThat(
            db.query("SELECT total(l) FROM (VALUES ([1, 2]), (NULL), ([3])) t(l)")
                .toList(Home.class))
        .containsExactly(new Home("all", 6));
  }
}
