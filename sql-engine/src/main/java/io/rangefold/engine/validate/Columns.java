package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a query's FROM items, and which of them a name means in one of Calcite's scopes.
 */
final class Columns {
  /**
   * A column that a name or a star can mean.
   *
   * @param sources the numbers of the FROM items' columns behind it: several, after USING
   */
  record Column(String name, RexNode value, ImmutableBitSet sources) {
    /** One that is no column of a FROM item. */
    static Column computed(String name, RexNode value) {
      return new Column(name, value, ImmutableBitSet.of());
    }
  }

  record Item(
      @Nullable String alias,
      @Nullable TableName stored,
      List<Column> columns,
      Map<String, List<Column>> byName) {}

  /** A place where a query reads a column. */
  record Use(RexInputRef column, SqlParserPos place) {}

  /** A scope that no FROM clause makes, in which the visible items are chosen one by one. */
  private static final class ChosenScope extends ListScope {
    private final List<Item> chosen;

    ChosenScope(SqlValidatorScope parent, List<Item> chosen) {
      super(parent);
      this.chosen = chosen;
    }

    @Override
    public SqlNode getNode() {
      return SqlNodeList.EMPTY;
    }
  }

  /** A catalog, a schema and a table. */
  private static final int MAX_TABLE_PARTS = 3;

  private final Analysis analysis;
  private final IdentityHashMap<SqlValidatorNamespace, Item> items = new IdentityHashMap<>();
  private final Map<ImmutableBitSet, Column> merged = new HashMap<>();
  private final Set<ImmutableBitSet> namedAfterItems = new HashSet<>();

  /** The items of a scope that hide its others. */
  private final IdentityHashMap<SqlValidatorScope, List<Item>> nearest = new IdentityHashMap<>();

  private Consumer<Use> listener = use -> {};

  /** The sources of each use of a column so far. */
  private final List<ImmutableBitSet> uses = new ArrayList<>();

  Columns(Analysis analysis) {
    this.analysis = analysis;
  }

  /** Numbers the columns of a FROM item. One that is NULL in every row stays untyped. */
  List<Column> add(
      SqlValidatorNamespace namespace,
      @Nullable String alias,
      @Nullable TableName stored,
      Validated rows,
      int first,
      SelectValidator owner) {
    Item item = newItem(alias, stored, rows, first, owner);
    items.put(namespace, item);
    return item.columns;
  }

  /** As {@link #add}, for an item that only {@link #scopeOf} can make visible. */
  Item newItem(
      @Nullable String alias,
      @Nullable TableName stored,
      Validated rows,
      int first,
      SelectValidator owner) {
    Item item =
        new Item(alias, stored, new ArrayList<>(), new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
    RexNode untypedNull = analysis.casts.untypedNull();
    for (Field field : rows.fields()) {
      int index = item.columns.size();
      RexNode value =
          rows.samples().get(index).equals(untypedNull)
              ? untypedNull
              : new RexInputRef(first + index, analysis.casts.nullable(field.type()));
      Column column = new Column(field.name(), value, ImmutableBitSet.of(first + index));
      item.columns.add(column);
      item.byName.computeIfAbsent(field.name(), name -> new ArrayList<>()).add(column);
    }
    analysis.owners.put(first, owner);
    return item;
  }

  /** The FROM items of a scope itself. */
  List<Item> itemsOf(SqlValidatorScope scope) {
    return levels(scope).get(0);
  }

  /** A scope whose items hide those of its parent. */
  static SqlValidatorScope scopeOf(SqlValidatorScope parent, List<Item> chosen) {
    return new ChosenScope(parent, chosen);
  }

  /** Lets a name mean one of these columns only if no other item of a scope has it. */
  void putBehind(List<Column> columns, SqlValidatorScope scope) {
    if (!columns.isEmpty()) {
      ImmutableBitSet behind =
          ImmutableBitSet.union(columns.stream().map(Column::sources).toList());
      nearest.put(
          scope,
          itemsOf(scope).stream()
              .filter(
                  item -> item.columns.stream().map(Column::sources).noneMatch(behind::contains))
              .toList());
    }
  }

  /** The columns that some validation reads, also in its subqueries. */
  List<Use> usesIn(Runnable validation) {
    List<Use> uses = new ArrayList<>();
    listener = uses::add;
    validation.run();
    listener = use -> {};
    return uses;
  }

  /** Makes one column stand for the two that a join's USING names. */
  Column merge(Column left, Column right, RexNode value) {
    Column column = new Column(left.name, value, left.sources.union(right.sources));
    merged.put(column.sources, column);
    return column;
  }

  /** The query whose FROM clause has this column. */
  SelectValidator owner(int column) {
    return analysis.owners.floorEntry(column).getValue();
  }

  /** A column's value, marked with the place where it is used. */
  RexNode use(Column column, SqlParserPos place) {
    uses.add(column.sources);
    return column.value.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            listener.accept(new Use(ref, place));
            return analysis.origins.note(
                new RexInputRef(ref.getIndex(), ref.getType()),
                column.name,
                analysis.environment().inStatement(place));
          }
        });
  }

  /** A test of whether a column has been used since this call. */
  Predicate<Column> watchUses() {
    int earlier = uses.size();
    return column -> Util.skip(uses, earlier).stream().anyMatch(column.sources::intersects);
  }

  /** The column with this name in the nearest query that has one. */
  @Nullable Column find(SqlIdentifier name, SqlValidatorScope scope) {
    if (!name.isSimple()) {
      Item item = item(name.skipLast(1), scope);
      Column column = only(name, item.byName.getOrDefault(Util.last(name.names), List.of()));
      if (column == null) {
        throw unknown(name, item.byName.keySet());
      }
      return column;
    }
    for (List<Item> level : levels(scope)) {
      Column column = find(name, level);
      if (column != null) {
        return column;
      }
    }
    return null;
  }

  /** As {@link #find}, for a simple name and in the nearest query alone. */
  @Nullable Column findNearest(SqlIdentifier name, SqlValidatorScope scope) {
    return find(name, levels(scope).get(0));
  }

  /**
   * Lets a generator's alias mean its only column: {@code g} in {@code generate_series(1, 9) g}. If
   * the column is named after the alias, as in {@code UNNEST(l) u}, the function's name means it
   * too.
   */
  void nameAfterItem(SqlValidatorNamespace namespace, String function) {
    Item item = Objects.requireNonNull(items.get(namespace));
    Column column = item.columns.get(0);
    namedAfterItems.add(column.sources);
    if (column.name.equals(item.alias)) {
      item.byName.putIfAbsent(function, List.of(column));
    }
  }

  /** What a table's name means as a value: the STRUCT of its row, or a generator's only column. */
  @Nullable RexNode row(SqlIdentifier name, SqlValidatorScope scope) {
    if (!isTable(name, scope)) {
      return null;
    }
    List<Column> columns = ofTable(name, scope);
    List<RexNode> values =
        columns.stream().map(each -> use(each, name.getParserPosition())).toList();
    if (columns.size() == 1 && namedAfterItems.contains(columns.get(0).sources)) {
      return values.get(0);
    }
    analysis.namespace.noteAllColumns();
    return new NestedCalls(analysis.casts)
        .struct(columns.stream().map(Column::name).toList(), values);
  }

  /** How many of a name's first parts are a table's and then one of its columns; 0 if none are. */
  int qualifiedLength(SqlIdentifier name, SqlValidatorScope scope) {
    for (int length = Math.min(name.names.size() - 1, MAX_TABLE_PARTS); length > 0; length--) {
      SqlIdentifier table = name.getComponent(0, length);
      if (isTable(table, scope) && item(table, scope).byName.containsKey(name.names.get(length))) {
        return length + 1;
      }
    }
    return 0;
  }

  boolean isTable(SqlIdentifier name, SqlValidatorScope scope) {
    String last = Util.last(name.names);
    return name.names.size() <= MAX_TABLE_PARTS
        && visible(scope).anyMatch(item -> last.equalsIgnoreCase(item.alias))
        && findItem(name, scope) != null;
  }

  /** Whether a query around this one has tables that this one may refer to. */
  boolean hasOuterTables(SqlValidatorScope scope) {
    return levels(scope).stream().skip(1).anyMatch(level -> !level.isEmpty());
  }

  List<Column> ofTable(SqlIdentifier table, SqlValidatorScope scope) {
    return item(table, scope).columns;
  }

  List<String> names(SqlValidatorScope scope) {
    return visible(scope).flatMap(item -> item.byName.keySet().stream()).toList();
  }

  static RangefoldException unknown(SqlIdentifier name, Collection<String> known) {
    String hint = NearMatch.hint(Util.last(name.names), known);
    if (hint.isEmpty() && name.isSimple() && name.isComponentQuoted(0)) {
      hint = "; text is written in single quotes";
    }
    return SqlErrors.at(
        name,
        ErrorCode.UNKNOWN_COLUMN,
        "Unknown column \"" + String.join(".", name.names) + '"' + hint);
  }

  private @Nullable Column find(SqlIdentifier name, List<Item> level) {
    List<Column> found = new ArrayList<>();
    level.forEach(item -> found.addAll(item.byName.getOrDefault(name.getSimple(), List.of())));
    Column joined =
        found.size() < 2
            ? null
            : merged.get(ImmutableBitSet.union(found.stream().map(Column::sources).toList()));
    return joined != null ? joined : only(name, found);
  }

  static @Nullable Column only(SqlIdentifier name, List<Column> found) {
    if (found.size() > 1) {
      throw SqlErrors.at(
          name,
          ErrorCode.AMBIGUOUS_NAME,
          "Column \"%s\" is ambiguous; %s"
              .formatted(
                  String.join(".", name.names),
                  name.isSimple()
                      ? "write its table's name before it"
                      : "its table has two of that name"));
    }
    return found.isEmpty() ? null : found.get(0);
  }

  private Item item(SqlIdentifier table, SqlValidatorScope scope) {
    Item item = findItem(table, scope);
    if (item == null) {
      throw unknownTable(table, TableName.of(table.names).isQualified(), scope);
    }
    return item;
  }

  /** The FROM item that a prefix names, in the nearest query that has one. */
  private @Nullable Item findItem(SqlIdentifier table, SqlValidatorScope scope) {
    TableName name = TableName.of(table.names);
    String alias = Util.last(table.names);
    for (List<Item> level : levels(scope)) {
      List<Item> found =
          level.stream()
              .filter(
                  item ->
                      name.isQualified()
                          ? name.matches(item.stored)
                          : alias.equalsIgnoreCase(item.alias))
              .toList();
      if (found.size() > 1) {
        throw SqlErrors.at(
            table,
            ErrorCode.AMBIGUOUS_NAME,
            "Table \"" + alias + "\" is ambiguous; write its schema before it");
      } else if (found.size() == 1) {
        return found.get(0);
      }
    }
    return null;
  }

  private RangefoldException unknownTable(
      SqlIdentifier table, boolean qualified, SqlValidatorScope scope) {
    String name = String.join(".", table.names);
    List<String> known =
        visible(scope)
            .map(item -> qualified && item.stored != null ? item.stored.toString() : item.alias)
            .filter(Objects::nonNull)
            .toList();
    String hint = NearMatch.hint(name, known);
    if (hint.isEmpty() && !known.isEmpty()) {
      hint = "; the tables are " + String.join(", ", known);
    }
    return SqlErrors.at(
        table, ErrorCode.UNKNOWN_TABLE, "No table here is named \"" + name + '"' + hint);
  }

  private Stream<Item> visible(SqlValidatorScope scope) {
    return levels(scope).stream().flatMap(List::stream);
  }

  /** The FROM items of each scope, from this one outwards. */
  private List<List<Item>> levels(SqlValidatorScope innermost) {
    List<List<Item>> levels = new ArrayList<>();
    SqlValidatorScope scope = innermost;
    for (; scope instanceof DelegatingScope nested; scope = nested.getParent()) {
      if (nested instanceof ChosenScope own) {
        levels.add(own.chosen);
      } else if (nested instanceof ListScope from) {
        Stream.ofNullable(nearest.get(from)).forEach(levels::add);
        levels.add(from.getChildren().stream().map(items::get).filter(Objects::nonNull).toList());
      }
    }
    return levels;
  }
}
