package io.rangefold.runtime.join;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.WithFacts;
import io.rangefold.runtime.match.Clusters;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.MeasuredInput;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of one execution of a join. They are opened, then the build side is read, and then the
 * probe side either streams or is read too, into {@link Pieces}.
 */
public final class JoinInputs {
  private final Query query;
  private final JoinShape shape;
  private final List<Match> matches;
  private final Sides<Source> sources;
  private final Sides<List<ColumnFacts>> facts;
  private final Reservation memory;
  private final PieceCutter cutter;
  private @Nullable BuildSide build;

  /** Reads no row. A pair counts only if it satisfies one of the matches. */
  public JoinInputs(Query query, JoinShape shape, List<Match> matches, Sides<Source> sources) {
    this.query = query;
    this.shape = shape;
    this.matches = matches;
    this.sources = sources;
    facts = Sides.of(side -> ColumnFacts.of(sources.get(side), shape.inputs().get(side).size()));
    memory = query.memory().child();
    cutter = new PieceCutter(query, shape.inputs(), matches, memory);
    new DynamicFilters(this).fromZoneMaps();
  }

  public Query query() {
    return query;
  }

  public JoinShape shape() {
    return shape;
  }

  public List<Match> matches() {
    return matches;
  }

  /** Holds all that the join keeps; closed by whoever finishes it. */
  public Reservation memory() {
    return memory;
  }

  /** The rows of an input that has not been read. */
  public Source source(Side side) {
    return sources.get(side);
  }

  public Estimates estimate() {
    return new Estimates(
        Sides.of(side -> source(side).estimatedRows()), Sides.of(this::hasUniqueKeys));
  }

  boolean hasUniqueKeys(Side side) {
    return shape.kind().emitsPairs()
        && matches.size() == 1
        && matches.get(0).keyColumns(side).stream()
            .anyMatch(column -> facts(side).get(column).unique());
  }

  public BuildSide readBuildSide(Side side) {
    build = new BuildSide(this, side);
    new DynamicFilters(this).fromBuildSide(build);
    return build;
  }

  public BuildSide build() {
    return requireNonNull(build);
  }

  public BuildSide.Facts buildFacts() {
    BuildSide read = build();
    int keys = read.isClustered() ? read.clusters().count() : 0;
    return new BuildSide.Facts(
        read.side(), read.isInMemory(), read.input().rows(), keys, probe().estimatedRows());
  }

  /** Reads the rows of a build side that is in memory again. */
  public Source rescanBuildSide() {
    return new WithFacts(query, build().rows().scan(query, () -> {}), facts(build().side()));
  }

  /** All the rows of an input, if no more than the build side has been read. */
  Source unread(Side side) {
    if (side != build().side()) {
      return probe();
    }
    return build().isInMemory() ? rescanBuildSide() : build().input().scan();
  }

  public Source probe() {
    return source(build().side().other());
  }

  /** Prepares a match between some rows of the inputs. */
  public Matcher matcher(Match match, Sides<Relation> rows, Reservation target) {
    return new Matcher(query, match, rows, clustersOf(match), target);
  }

  /** The build side's clusters, if they have been made and are those of the given match. */
  public @Nullable Clusters clustersOf(Match match) {
    boolean same =
        match.equalities().equals(matches.get(0).equalities())
            && match.guards().equals(matches.get(0).guards());
    return same && build().isClustered() ? build().clusters() : null;
  }

  /** What is certain of an input's columns. */
  public List<ColumnFacts> facts(Side side) {
    return facts.get(side);
  }

  /** What is certain of an input's column in the output, if its rows are emitted at most once. */
  public ColumnFacts paddedFacts(Side side, int column) {
    return shape.pads(side) ? facts(side).get(column).padded() : facts(side).get(column);
  }

  /**
   * What is certain of the join's outputs.
   *
   * @param once whether no row of a side is emitted twice
   */
  List<ColumnFacts> outputFacts(Predicate<Side> once) {
    return shape.outputs().stream()
        .map(
            output -> {
              if (output.equals(InputColumn.MARK)) {
                return new ColumnFacts(0, 1, false, false);
              }
              ColumnFacts input = paddedFacts(output.side(), output.index());
              return once.test(output.side()) ? input : input.repeated();
            })
        .toList();
  }

  /** Whether the probe side could be held, with room to spare. */
  boolean hasRoomForProbeSide() {
    List<DataType> row = shape.inputs().get(build().side().other());
    long rowBytes = Quota.rowBytes(row) + JoinDemand.ofHeld(row).bytesPerRow();
    return probe().estimatedRows() < query.grant().offer(Share.OPTIONAL) / 2 / rowBytes;
  }

  /**
   * Reads the probe side too, and claims the memory for the work. Both inputs are held if that
   * fits. If not, the build side is held and the probe side is cut, or else both are cut.
   */
  public Pieces pieces(JoinDemand demand) {
    BuildSide held = build();
    Side side = held.side();
    held.dropOrder();
    MeasuredInput other = MeasuredInput.of(query, probe(), shape.inputs().get(side.other()));
    Sides<MeasuredInput> inputs = Sides.of(side, held.input(), other);
    if (held.isInMemory()) {
      WorkingSet otherWork = demand.work().get(side.other());
      long both = held.input().need(demand.work().get(side)) + other.need(otherWork);
      if (other.mayBeWhole() && query.grant().tryClaim(Share.JOIN, memory, both)) {
        return Pieces.whole(Sides.of(side, held.rows(), other.collect(memory)), memory);
      } else if (held.input().tryClaim(memory, besidePieces(demand, side, inputs))) {
        long bytes = query.grant().claimPieces(memory, 0);
        return cutter.beside(side, held.rows(), other, other.quota(bytes, otherWork));
      }
      inputs = Sides.of(side, held.evict(), other);
      memory.settle();
    }
    return split(demand, inputs);
  }

  private Pieces split(JoinDemand demand, Sides<MeasuredInput> inputs) {
    long freed = cutter.movesRows() ? inputs.left().heldBytes() + inputs.right().heldBytes() : 0;
    long bytes = query.grant().claimPieces(memory, freed) / 2;
    return cutter.split(
        inputs, Sides.of(of -> inputs.get(of).quota(bytes, besidePieces(demand, of, inputs))));
  }

  /**
   * A row may keep a string of its own. But the pieces of one match are cut by its keys, and then
   * keep little more than their part of the other side's text.
   */
  private WorkingSet besidePieces(JoinDemand demand, Side of, Sides<MeasuredInput> inputs) {
    MeasuredInput other = inputs.get(of.other());
    long sharers = Math.max(other.rows(), matches.size() == 1 ? inputs.get(of).rows() / 2 : 0);
    return demand.besidePieces(of, () -> other.copiedTextBytes() / Math.max(1, sharers));
  }

  /** What each piece of a side that has been cut must fit. */
  public Quota quota(Side side) {
    return cutter.quota(side);
  }

  /** See {@link PieceCutter#orderBy}. */
  public void orderPiecesBy(Sides<Integer> columns) {
    cutter.orderBy(columns);
  }

  /** See {@link PieceCutter#regroup}. */
  public @Nullable Pieces regroup(Pieces pieces, Map<Side, Projection> keys) {
    return cutter.regroup(pieces, keys);
  }
}
