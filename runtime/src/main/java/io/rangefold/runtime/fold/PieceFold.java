package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Folds one piece of the kept side with its partners, and gives its rows of keys and states. */
final class PieceFold {
  private final Query query;
  private final FoldPlan plan;
  private final Folder folder;
  private final List<Piece> partners;
  private final boolean @Nullable [] matched;
  private final Reservation memory;

  /** The groups of the kept rows, where they are of use and some rows share one. */
  private @Nullable Labels labels;

  private @Nullable KeptGroups groups;

  /**
   * Takes memory that is closed with the source.
   *
   * @param matched where to flag the kept rows that have a pair, if anywhere
   */
  PieceFold(
      Query query,
      FoldPlan plan,
      Folder folder,
      List<Piece> partners,
      boolean @Nullable [] matched,
      Reservation memory) {
    this.query = query;
    this.plan = plan;
    this.folder = folder;
    this.partners = partners;
    this.matched = matched;
    this.memory = memory;
  }

  /** Finds which kept rows share a group, for a distinct count or to merge their states early. */
  void groupKeptRows() {
    Projection projection = plan.keys().get(plan.kept());
    Relation kept = folder.kept();
    Relation keys = Terms.evaluate(query, projection, kept, this::pairedRows, memory);
    Labels all = Labels.of(query, keys, projection.types(), memory);
    labels = all.count() == kept.rows() ? null : all;
    groups = plan.hasFoldedKeys() ? KeptGroups.of(query, plan, kept, keys, all, memory) : null;
  }

  private boolean[] pairedRows() {
    boolean[] paired = memory.flags(folder.kept().rows());
    folder.markMatched(partners, plan.kept(), partner -> paired);
    return paired;
  }

  /** Folds all partners together. See {@link Folder#fold}. */
  Source whole(List<Folder.Rows> parts, List<Slots> totals) {
    Partials partials = folder.fold(parts, totals, labels, memory);
    return new MatchedRows(query, plan, folder.kept(), partials, new Column[0], matched, memory);
  }

  /**
   * Folds each group of each partner.
   *
   * @param mayDecline whether to return null if the first partner's pairs would be less work
   */
  @Nullable Source byGroup(boolean mayDecline) {
    Phases phases = new Phases(query);
    for (Piece partner : partners) {
      if (mayDecline && partner.equals(partners.get(0))) {
        Reservation own = memory.child();
        FoldedGroups parted = part(partner, own);
        if (!parted.beatsPairs()) {
          memory.close();
          return null;
        }
        phases.add(() -> byGroup(parted, own));
      } else {
        phases.add(
            () -> {
              Reservation own = memory.child();
              return byGroup(part(partner, own), own);
            });
      }
    }
    return phases.open(0, memory::close);
  }

  private FoldedGroups part(Piece partner, Reservation own) {
    return new FoldedGroups(query, plan, folder, partner.load(own), labels, own);
  }

  private Source byGroup(FoldedGroups parted, Reservation all) {
    Phases phases = new Phases(query);
    if (groups != null) {
      groups.merge(parted, matched, phases, all);
    } else {
      IntStream.range(0, parted.count())
          .forEach(group -> phases.add(() -> rowByRow(parted, group, all.child())));
    }
    return phases.open(0, all::close);
  }

  private Source rowByRow(FoldedGroups parted, int group, Reservation own) {
    Partials partials = parted.fold(group, own);
    return new MatchedRows(
        query, plan, folder.kept(), partials, parted.repeatedKeys(group), matched, own);
  }
}
