package io.rangefold.engine.explain;

import com.google.common.collect.Multimap;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.planner.fold.VisitedPairs;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.logical.Shared;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A plan as a tree of text, with a node on each line and its inputs indented below it. */
public final class Explanation {
  public static final List<Field> FIELDS = List.of(new Field("plan", DataType.VARCHAR, false));

  private final List<Line> lines = new ArrayList<>();
  private final IdentityHashMap<RelNode, Query.Key<Measurement>> keys = new IdentityHashMap<>();
  private final Set<Integer> printedShared = new HashSet<>();
  private final NodeText text = new NodeText();
  private final Multimap<RelNode, Function<Query, @Nullable String>> remoteQueries;

  private record Line(
      String text, List<Function<Query, @Nullable String>> remoteSql, Query.Key<Measurement> key) {
    /** The SQL depends on the values of parameters, so only an execution can tell it. */
    String in(Query query) {
      return remoteSql.stream()
          .map(
              sql ->
                  " remote=("
                      + String.valueOf(sql.apply(query)).replaceAll("\\s*\\R\\s*", " ")
                      + ")")
          .distinct()
          .reduce(text, String::concat);
    }
  }

  /**
   * Describes a plan.
   *
   * @param remoteQueries for the scans that ask another database, their SQL in an execution
   */
  public Explanation(
      RelNode plan, Multimap<RelNode, Function<Query, @Nullable String>> remoteQueries) {
    this.remoteQueries = remoteQueries;
    add(plan, "", VisitedPairs.ANSWER, ImmutableBitSet.of());
  }

  /** Gives the lines. */
  public Operator plain() {
    List<Line> all = lines;
    return new Deferred(
        Field.types(FIELDS), query -> rows(all.stream().map(line -> line.in(query)).toList()));
  }

  /**
   * Runs the plan, discards its rows, and gives the lines with each operator's figures.
   *
   * @param build builds the plan's operators, passing each through the function that it is given
   */
  public Operator analyzed(Function<BiFunction<RelNode, Operator, Operator>, Operator> build) {
    // A node without a line, as in a fold's plan for visiting pairs, counts as part of its caller.
    return new Analyzed(
        build.apply(
            (node, operator) ->
                keys.containsKey(node) ? new Measured(operator, key(node)) : operator),
        lines);
  }

  /** Adds a node, some of whose columns are read by the projection and filters above it. */
  private void add(RelNode node, String indent, VisitedPairs place, ImmutableBitSet read) {
    String reason = node instanceof PairJoin join ? place.reason(join) : null;
    String why = reason == null ? "" : " visits_pairs_for=(" + reason + ")";
    String line = indent + text.describe(node) + structFields(node, read) + why;
    lines.add(new Line(line, List.copyOf(remoteQueries.get(node)), key(node)));
    if (!(node instanceof Shared shared) || printedShared.add(shared.sharedId())) {
      ImmutableBitSet below = readBeneath(node, read);
      node.getInputs().forEach(input -> add(input, indent + "  ", place.beneath(node), below));
    }
  }

  private static ImmutableBitSet readBeneath(RelNode node, ImmutableBitSet read) {
    if (node instanceof Project project) {
      return RelOptUtil.InputFinder.bits(project.getProjects(), null);
    }
    return node instanceof Filter filter
        ? read.union(RelOptUtil.InputFinder.bits(filter.getCondition()))
        : ImmutableBitSet.of();
  }

  /** The fields that a scan reads without the rest of their STRUCTs. */
  private static String structFields(RelNode node, ImmutableBitSet read) {
    ScannableTable table =
        node instanceof TableScan scan ? scan.getTable().unwrap(ScannableTable.class) : null;
    int first = table == null ? read.length() : table.fields().size();
    List<String> names =
        read.asList().stream()
            .filter(column -> column >= first)
            .map(node.getRowType().getFieldNames()::get)
            .toList();
    return names.isEmpty() ? "" : " fields=" + names;
  }

  private Query.Key<Measurement> key(RelNode node) {
    return keys.computeIfAbsent(node, unused -> new Query.Key<>());
  }

  private static Operator rows(List<String> texts) {
    return ConstantRows.of(Field.types(FIELDS), texts.size(), (row, column) -> texts.get(row));
  }

  private record Analyzed(Operator plan, List<Line> lines) implements Operator {
    @Override
    public List<DataType> types() {
      return Field.types(FIELDS);
    }

    @Override
    public Source open(Query query) {
      Sink discard = (batch, position) -> {};
      Sink.drain(query, plan.open(query), () -> discard);
      List<String> texts =
          lines.stream()
              .map(line -> line.in(query) + query.bound(line.key, Measurement::new).describe())
              .toList();
      return rows(texts).open(query);
    }
  }
}
