package io.rangefold.runtime.distinct;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.RadixPartitioner;
import java.util.Arrays;

/**
 * Visits pairs of a group and a value, all those of one label together, so that a mark on each
 * partner shows which of them repeat.
 *
 * @param slots how many the groups have
 */
record PairVisitor(Query query, Targets targets, int slots, Reservation memory) {

  /** Visits a layer in which everything has a label, and the ranges are in order of theirs. */
  void scan(LabelledLayer layer) {
    Ranges ranges = layer.ranges();
    Role role = layer.probing();
    note(ranges.width());
    int tasks = role == Role.GROUPS ? affordableThreads(ranges.count()) : 1;
    query.parallel(
        tasks,
        task -> {
          Marker marker = new Marker(role, layer.memory());
          for (int i = cut(layer, task, tasks), end = cut(layer, task + 1, tasks); i < end; i++) {
            marker.visit(
                layer.rangeLabels()[i],
                layer.ordinalLabels(),
                ranges.starts()[i],
                ranges.ends()[i]);
          }
          marker.adder.flush();
        });
  }

  private int affordableThreads(int ranges) {
    long marks = (targets.values().count() + 1L) * Integer.BYTES;
    int wanted = Math.min(query.threads(), RadixPartitioner.tasks(query, ranges));
    return (int) Math.min(wanted, 1 + query.grant().offer(Share.OPTIONAL) / marks);
  }

  /** The first range of a task, which is the first of its label. */
  private static int cut(LabelledLayer layer, int task, int tasks) {
    int count = layer.ranges().count();
    int first = RadixPartitioner.cut(count, task, tasks);
    while (first > 0
        && first < count
        && layer.rangeLabels()[first] == layer.rangeLabels()[first - 1]) {
      first++;
    }
    return first;
  }

  /**
   * Visits any layers, by listing the partners of as many labels at a time as there is room for.
   *
   * @param pairs of each label of the role, none more than the room; 0 to pass over it
   */
  void list(LabelledLayer.Sequence layers, Role role, long[] pairs, long room) {
    int count = role.labels(slots, targets);
    int[] chosen = memory.ints(count);
    int[] places = memory.ints(count);
    Marker marker = new Marker(role, memory);
    for (int first = 0, end = 0; first < count; first = end) {
      Arrays.fill(chosen, -1);
      int size = 0;
      for (; end < count && size + pairs[end] <= room; end++) {
        chosen[end] = pairs[end] > 0 ? end : -1;
        places[end] = size;
        size += (int) pairs[end];
      }
      if (size > 0) {
        note(size);
        int[] partners = memory.ints(size);
        layers
            .relabelled(role, chosen)
            .forEach(layer -> append(layer.compact(query), role, places, partners));
        for (int label = first; label < end; label++) {
          marker.visit(label, partners, places[label] - (int) pairs[label], places[label]);
        }
        memory.free(partners);
      }
    }
    marker.adder.flush();
  }

  private void append(LabelledLayer layer, Role role, int[] places, int[] partners) {
    int[] ordinalLabels = layer.ordinalLabels();
    for (int i = 0; i < layer.ranges().count(); i++) {
      query.checkCancelled();
      int label = layer.rangeLabels()[i];
      int start = layer.ranges().starts()[i];
      int end = layer.ranges().ends()[i];
      if (layer.probing() == role) {
        System.arraycopy(ordinalLabels, start, partners, places[label], end - start);
        places[label] += end - start;
      } else {
        for (int ordinal = start; ordinal < end; ordinal++) {
          partners[places[ordinalLabels[ordinal]]++] = label;
        }
      }
    }
  }

  private void note(long pairs) {
    if (pairs > 0) {
      query.counters().note("distinct: pairs visited");
      query.counters().touch(pairs);
    }
  }

  /** One thread's marks: the latest label that each partner was seen with. Labels ascend. */
  private final class Marker {
    private final Targets.Adder adder = targets.new Adder(targets.accumulators());
    private final Role role;
    private final int[] seenWith;

    Marker(Role role, Reservation owner) {
      this.role = role;
      seenWith = owner.ints(role.other().labels(slots, targets));
      Arrays.fill(seenWith, -1);
    }

    void visit(int label, int[] partners, int from, int to) {
      query.checkCancelled();
      int[] own = adder.pending(role);
      int[] others = adder.pending(role.other());
      for (int place = from; place < to; ) {
        int count = adder.count();
        for (int end = place + Math.min(to - place, own.length - count); place < end; place++) {
          int partner = partners[place];
          own[count] = label;
          others[count] = partner;
          count += (seenWith[partner] - label) >>> 31;
          seenWith[partner] = label;
        }
        adder.keep(count);
      }
    }
  }
}
