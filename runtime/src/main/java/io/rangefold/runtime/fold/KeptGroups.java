package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Count;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.SiftedSource;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Kept rows that fall into few groups, and that will be folded many times: once with each group of
 * the folded side. Their keys are compared and their terms evaluated once for all those folds, each
 * of which then merges its states by group, and emits no more than a row for each.
 */
final class KeptGroups {
  private static final int MIN_ROWS_PER_GROUP = 8;

  private final Query query;
  private final FoldPlan plan;
  private final Labels labels;
  private final Relation keys;
  private final Relation terms;

  /** The count of pairs, by which a group exists, and then the measures. */
  private final List<AggregateFunction> functions = new ArrayList<>(List.of(new Count()));

  private KeptGroups(Query query, FoldPlan plan, Labels labels, Relation keys, Relation terms) {
    this.query = query;
    this.plan = plan;
    this.labels = labels;
    this.keys = keys;
    this.terms = terms;
    plan.measures().forEach(measure -> functions.add(measure.function()));
  }

  /** Returns null if the groups are many, or if a row's terms can be had only with its partials. */
  static @Nullable KeptGroups of(
      Query query, FoldPlan plan, Relation kept, Relation keys, Labels labels, Reservation memory) {
    Relation terms =
        labels.count() <= kept.rows() / MIN_ROWS_PER_GROUP && plan.keptTerms().exposed().isEmpty()
            ? Terms.attempt(query, plan.keptTerms().projection(), kept, memory)
            : null;
    if (terms == null) {
      return null;
    }
    int[] members = labels.members(kept.rows(), memory);
    return new KeptGroups(
        query, plan, labels, keys.reorder(query, members, labels.count(), memory), terms);
  }

  /** As {@link MatchedRows}, with the rows of each group merged. */
  Source merge(
      Partials partials, Column[] foldedKeys, boolean @Nullable [] matched, Reservation memory) {
    int positions = partials.end() - partials.first();
    int morsel = query.morselRows(positions);
    int worthwhile = positions / Math.max(morsel, MIN_ROWS_PER_GROUP * labels.count());
    int[] order = partials.kept().rows();
    AtomicInteger claimed = new AtomicInteger();
    Slots totals =
        Slots.merged(
            query,
            functions,
            labels.count(),
            worthwhile,
            memory,
            (slots, copy, copies) -> {
              Merger merger = new Merger(partials, order, slots, matched, memory);
              for (int next = claimed.getAndAdd(morsel);
                  next < positions;
                  next = claimed.getAndAdd(morsel)) {
                merger.merge(
                    partials.first() + next, partials.first() + Math.min(positions, next + morsel));
              }
            });
    return emit(totals, foldedKeys, memory);
  }

  private Source emit(Slots totals, Column[] foldedKeys, Reservation memory) {
    return new SiftedSource(query, labels.count(), memory::close) {
      @Override
      protected Sieve newSieve() {
        Partials.Reader reader = totals.newReader();
        return (from, count) -> {
          Column[][] states = reader.read(from, count);
          BatchBuffer buffer = new BatchBuffer(keys.columns().length, count);
          List<Column> columns =
              new ArrayList<>(List.of(buffer.slice(keys.columns(), from, count).columns()));
          Collections.addAll(columns, foldedKeys);
          Arrays.stream(states).skip(1).forEach(state -> Collections.addAll(columns, state));
          int[] present = new int[count];
          int rows = RowLists.whereZero(false, states[0][0].words(), count, present);
          return rows == 0
              ? null
              : new BatchBuffer(columns.size(), rows)
                  .gather(columns.toArray(Column[]::new), present, rows);
        };
      }
    };
  }

  /** One thread's work. */
  private final class Merger {
    private final Partials.FoldsReader reader;
    private final int @Nullable [] order;
    private final Slots slots;
    private final boolean @Nullable [] matched;
    private final List<MeasureStates> measures;
    private final BatchBuffer buffer = new BatchBuffer(terms.columns().length);
    private final int[] rows = new int[Batch.MAX_ROWS];
    private final int[] groups = new int[Batch.MAX_ROWS];

    Merger(
        Partials partials,
        int @Nullable [] order,
        Slots slots,
        boolean @Nullable [] matched,
        Reservation memory) {
      this.order = order;
      this.slots = slots;
      this.matched = matched;
      reader = partials.newReader();
      measures = MeasureStates.of(plan, memory);
    }

    void merge(int start, int end) {
      for (int from = start; from < end; from += Batch.MAX_ROWS) {
        query.checkCancelled();
        int count = Math.min(Batch.MAX_ROWS, end - from);
        List<Column[][]> partials = reader.read(from, count);
        if (order != null || matched != null) {
          Partials.rows(order, from, count, rows);
        }
        if (matched != null) {
          Partials.flag(Emitter.pairs(partials), rows, count, matched);
        }
        Batch values = order == null ? inOrder(from, count) : gathered(count);
        Column[][] states = new Column[functions.size()][];
        states[0] = partials.get(0)[0];
        for (int i = 0; i < measures.size(); i++) {
          states[i + 1] = measures.get(i).of(partials, values);
        }
        slots.merge(groups, states, count);
      }
    }

    /** Lists the groups of a batch's rows, and returns their terms. */
    private Batch inOrder(int from, int count) {
      System.arraycopy(labels.of(), from, groups, 0, count);
      return buffer.slice(terms.columns(), from, count);
    }

    private Batch gathered(int count) {
      for (int i = 0; i < count; i++) {
        groups[i] = labels.of()[rows[i]];
      }
      return buffer.gather(terms.columns(), rows, count);
    }
  }
}
