package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.KeyRange;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.topk.RightPieces.Numbered;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a top-k join that spills from reading each right piece again for each left piece.
 *
 * <p>Suppose that a whole right piece lies within the bounds of every row of a left piece, and to
 * one side of their pivots. Left rows with equal keys then all want the same few rows of it, its
 * leaders. These are found once and kept in memory, so a left piece reads only the right pieces at
 * the ends of its ranges.
 */
final class PieceLeaders {
  private final Query query;
  private final TopKPlan plan;
  private final Pieces pieces;
  private final RightPieces right;
  private final Match match;
  private final Reservation memory;

  /** The right side's columns, and then a row's number. */
  private final List<DataType> types;

  private final long maxBytes;
  private final Map<Piece, Optional<Leaders>> known = new HashMap<>();

  /**
   * The leaders of one piece, in their order.
   *
   * @param keys the range of the distance's key in the whole piece
   */
  private record Leaders(Relation rows, KeyRange keys, Reservation memory) {}

  PieceLeaders(TopKPlan plan, JoinInputs inputs, Pieces pieces, RightPieces right) {
    this.plan = plan;
    this.pieces = pieces;
    this.right = right;
    query = inputs.query();
    match = inputs.matches().get(0);
    memory = inputs.memory().child();
    types =
        Stream.concat(inputs.shape().inputs().right().stream(), Stream.of(DataType.BIGINT))
            .toList();
    maxBytes = query.grant().offer(Share.OPTIONAL) / 2;
  }

  /** The loaders of all right rows that the rows of a left piece may keep, best first. */
  List<Function<Reservation, Numbered>> partners(Piece piece, Relation left) {
    List<Piece> all = new ArrayList<>(pieces.partners(Side.LEFT, piece));
    forgetAllBut(Set.copyOf(all));
    List<SortKey> order = plan.order().keys();
    if (!order.isEmpty() && order.get(0).descending()) {
      // Pieces that are cut by the first key rise with it.
      Collections.reverse(all);
    }
    KeyRange pivots = all.size() > 1 && !pieces.isWhole(Side.LEFT) ? pivots(left) : null;
    List<Function<Reservation, Numbered>> partners = new ArrayList<>();
    Map<Piece, Relation> led = new HashMap<>();
    for (Piece partner : all) {
      Optional<Leaders> leaders =
          pivots != null && pieces.meeting().apply(new Sides<>(piece, partner)).isWithinBounds()
              ? known.computeIfAbsent(partner, this::find).filter(its -> serve(its, pivots))
              : Optional.empty();
      leaders.ifPresentOrElse(
          its -> led.put(partner, its.rows), () -> partners.add(into -> right.load(partner, into)));
    }
    if (!led.isEmpty()) {
      query.counters().note("top-k: leaders of pieces");
      List<Relation> parts =
          pieces.all().right().stream().filter(led::containsKey).map(led::get).toList();
      partners.add(into -> concatenate(parts, into));
    }
    return partners;
  }

  private void forgetAllBut(Set<Piece> partners) {
    known.forEach(
        (piece, leaders) ->
            leaders.filter(its -> !partners.contains(piece)).ifPresent(its -> its.memory.close()));
    known.keySet().retainAll(partners);
  }

  /** The range of a left piece's pivots, or null if leaders cannot serve it. */
  private @Nullable KeyRange pivots(Relation left) {
    if (plan.join().branches().get(0).residual() != null) {
      return null;
    }
    try (Reservation scratch = memory.child()) {
      Relation terms = Terms.attempt(query, plan.prefix().terms().left(), left, scratch);
      return terms == null || (allTieWithoutDistance() && hasNullPivot(terms))
          ? null
          : operands(terms);
    }
  }

  /** Whether a left row with a NULL pivot keeps all its matches, so that they have no leaders. */
  private boolean allTieWithoutDistance() {
    return plan.prefix().distance() != null && plan.prefix().keys().isEmpty();
  }

  private static boolean hasNullPivot(Relation terms) {
    return IntStream.range(0, terms.rows()).anyMatch(terms.column(0)::isNull);
  }

  private boolean serve(Leaders leaders, KeyRange pivots) {
    Distance distance = plan.prefix().distance();
    return distance == null || distance.followsKeys(leaders.keys, pivots);
  }

  /** The range of the last of some terms, if it is an operand of a distance. */
  private KeyRange operands(Relation terms) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; plan.prefix().distance() != null && row < terms.rows(); row++) {
      Column operand = terms.column(terms.columns().length - 1);
      min = operand.isNull(row) ? min : Math.min(min, operand.words()[row]);
      max = operand.isNull(row) ? max : Math.max(max, operand.words()[row]);
    }
    return new KeyRange(min, max);
  }

  /** Empty if the leaders are too many to keep. */
  private Optional<Leaders> find(Piece piece) {
    try (Reservation scratch = memory.child()) {
      Numbered loaded = right.load(piece, scratch);
      Relation terms = Terms.attempt(query, plan.prefix().terms().right(), loaded.rows(), scratch);
      if (terms == null) {
        return Optional.empty();
      }
      Column[] numbers = {loaded.numbers()};
      Relation all = beside(terms, beside(loaded.rows(), new Relation(piece.rows(), numbers)));
      int firstInput = terms.columns().length;
      BitSet chosen = new BitSet();
      for (List<SortKey> order : orders(all.columns().length - 1)) {
        int count = plan.cutoff().count();
        int[] rows = FirstRows.of(query, all, groupKeys(firstInput), order, count, scratch);
        Arrays.stream(rows).forEach(chosen::set);
      }
      return keep(all, firstInput, chosen, operands(terms));
    }
  }

  private static Relation beside(Relation first, Relation second) {
    return new Relation(
        first.rows(),
        Stream.of(first, second).flatMap(each -> Stream.of(each.columns())).toArray(Column[]::new));
  }

  private List<SortKey> groupKeys(int firstInput) {
    return Stream.concat(match.keyColumns(Side.RIGHT).stream(), match.guards().right().stream())
        .map(column -> SortKey.ascending(firstInput + column, types.get(column)))
        .toList();
  }

  /**
   * The orders in which a left row may want the piece. A distance goes by its key from either end,
   * with NULL first or last, and not at all if the pivot is NULL.
   */
  private List<List<SortKey>> orders(int numberColumn) {
    List<SortKey> keys = new ArrayList<>(plan.prefix().keys());
    if (plan.prefix().whole() && !plan.cutoff().withTies()) {
      keys.add(new SortKey(numberColumn, DataType.BIGINT, true, false));
    }
    if (plan.prefix().distance() == null) {
      return List.of(keys);
    }
    int column = plan.prefix().keys().size();
    DataType type = plan.prefix().terms().right().types().get(column);
    Stream<List<SortKey>> byKey =
        Stream.of(
                new SortKey(column, type, false, false),
                new SortKey(column, type, true, false),
                new SortKey(column, type, false, true))
            .map(lead -> Stream.concat(Stream.of(lead), keys.stream()).toList());
    return (allTieWithoutDistance() ? byKey : Stream.concat(Stream.of(keys), byKey)).toList();
  }

  /** Copies the chosen rows, if all leaders together are still no more than a piece. */
  private Optional<Leaders> keep(Relation all, int firstInput, BitSet chosen, KeyRange keys) {
    int count = chosen.cardinality();
    List<Leaders> others = known.values().stream().flatMap(Optional::stream).toList();
    long held = others.stream().mapToLong(its -> its.rows.rows()).sum();
    long heldBytes = others.stream().mapToLong(its -> its.memory.bytes()).sum();
    int largest = pieces.all().right().stream().mapToInt(Piece::rows).max().orElse(0);
    if (held + count > largest) {
      return Optional.empty();
    }
    Column[] columns = new Column[types.size()];
    long bytes = count * Quota.rowBytes(types);
    for (int i = 0; i < columns.length; i++) {
      Column source = all.column(firstInput + i);
      ColumnBuilder copy = new ColumnBuilder(source.layout(), count);
      chosen.stream().forEach(row -> copy.add(source, row));
      bytes += copy.textBytes();
      columns[i] = copy.build();
    }
    if (heldBytes + bytes > maxBytes) {
      return Optional.empty();
    }
    Reservation own = memory.child();
    own.grow(bytes);
    return Optional.of(new Leaders(new Relation(count, columns), keys, own));
  }

  private Numbered concatenate(List<Relation> parts, Reservation into) {
    Relation all = Relation.concatenate(query, parts, types, into);
    int last = types.size() - 1;
    return new Numbered(all.select(IntStream.range(0, last).boxed().toList()), all.column(last));
  }
}
