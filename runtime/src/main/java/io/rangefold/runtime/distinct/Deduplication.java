package io.rangefold.runtime.distinct;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;

/**
 * Finds the different pairs of a group and a value in any layers, by working through the groups or
 * through the values, whichever costs less.
 *
 * <p>A label with many pairs gets a bit in the {@link Bitmaps}, and costs a 64th of a pass over the
 * layers. The pairs of the others are listed by label, as many at a time as fit. So few groups or
 * few values cost a few passes, and nothing costs more than its pairs.
 */
final class Deduplication {
  /** Listed pairs may always take an int for each row of this many layers. */
  private static final int LISTED_LAYERS = 2;

  private static final int MOST_LISTED_PAIRS = 1 << 24;

  private final Query query;
  private final Targets targets;
  private final LabelledLayer.Sequence layers;
  private final Reservation memory;
  private final int slots;
  private final long[] pairsOfGroup;
  private final long[] pairsOfValue;

  /** The ranges and ordinals of all layers, and of the largest. */
  private long passRows;

  private long layerRows;

  Deduplication(
      Query query, Targets targets, int slots, LabelledLayer.Sequence layers, Reservation memory) {
    this.query = query;
    this.targets = targets;
    this.slots = slots;
    this.layers = layers;
    this.memory = memory.child();
    pairsOfGroup = this.memory.zeroedLongs(slots);
    pairsOfValue = this.memory.zeroedLongs(targets.values().count());
  }

  void fold() {
    layers.forEach(this::countPairs);
    long spare = query.grant().offer(Share.OPTIONAL) / Integer.BYTES;
    long room = Math.max(LISTED_LAYERS * layerRows, Math.min(spare, MOST_LISTED_PAIRS));
    room = Math.min(room, Integer.MAX_VALUE / 2);
    long light =
        Math.min(room, passRows * query.threshold(Threshold.PAIRS_PER_BITMAP_ROW) / Long.SIZE);
    Role role = cost(Role.GROUPS, light) < cost(Role.VALUES, light) ? Role.GROUPS : Role.VALUES;
    long[] pairs = pairs(role);
    int[] heavy = memory.ints(labels(role));
    int count = 0;
    for (int label = 0; label < labels(role); label++) {
      if (pairs[label] > light) {
        heavy[count++] = label;
        pairs[label] = 0;
      }
    }
    new Bitmaps(query, targets, layers, role, labels(role), labels(role.other()), memory)
        .fold(heavy, count);
    for (int first = 0; first < labels(role); ) {
      first = list(role, first, room);
    }
    memory.close();
  }

  private long[] pairs(Role role) {
    return role == Role.GROUPS ? pairsOfGroup : pairsOfValue;
  }

  private int labels(Role role) {
    return role == Role.GROUPS ? slots : targets.values().count();
  }

  private long cost(Role role, long light) {
    return Arrays.stream(pairs(role), 0, labels(role))
        .map(pairs -> Math.min(pairs, light + 1))
        .sum();
  }

  private void countPairs(LabelledLayer whole) {
    long rows = (long) whole.ranges().count() + whole.ranges().end();
    passRows += rows;
    layerRows = Math.max(layerRows, rows);
    LabelledLayer layer = whole.compact(query);
    Ranges ranges = layer.ranges();
    long[] ofRanges = pairs(layer.probing());
    long[] ofOrdinals = pairs(layer.probing().other());
    int[] changes = layer.memory().zeroedInts(ranges.end() + 1);
    for (int i = 0; i < ranges.count(); i++) {
      ofRanges[layer.rangeLabels()[i]] += ranges.ends()[i] - ranges.starts()[i];
      changes[ranges.starts()[i]]++;
      changes[ranges.ends()[i]]--;
    }
    for (int ordinal = 0, covering = 0; ordinal < ranges.end(); ordinal++) {
      covering += changes[ordinal];
      ofOrdinals[layer.ordinalLabels()[ordinal]] += covering;
    }
  }

  /** Folds as many labels from the first on as have room, and returns the next. */
  private int list(Role role, int first, long room) {
    long[] pairs = pairs(role);
    try (Reservation scratch = memory.child()) {
      int[] chosen = scratch.ints(labels(role));
      int[] places = scratch.ints(labels(role));
      Arrays.fill(chosen, -1);
      int end = first;
      int size = 0;
      for (; end < labels(role) && size + pairs[end] <= room; end++) {
        chosen[end] = pairs[end] > 0 ? end : -1;
        places[end] = size;
        size += (int) pairs[end];
      }
      if (size > 0) {
        query.counters().note("distinct: pairs visited");
        query.counters().touch(size);
        int[] partners = scratch.ints(size);
        layers
            .relabelled(role, chosen)
            .forEach(layer -> list(layer.compact(query), role, places, partners));
        addOnce(role, first, end, places, partners, scratch);
      }
      return end;
    }
  }

  /** Appends the other label of each pair to the list of its label of the given role. */
  private void list(LabelledLayer layer, Role role, int[] places, int[] partners) {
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

  private void addOnce(
      Role role, int first, int end, int[] listEnds, int[] partners, Reservation scratch) {
    int[] seenBy = scratch.ints(labels(role.other()));
    Arrays.fill(seenBy, -1);
    Targets.Adder adder = targets.new Adder(targets.accumulators());
    for (int label = first, place = 0; label < end; label++) {
      for (; place < listEnds[label]; place++) {
        int partner = partners[place];
        if (seenBy[partner] != label) {
          seenBy[partner] = label;
          adder.add(role == Role.GROUPS ? label : partner, role == Role.GROUPS ? partner : label);
        }
      }
    }
    adder.flush();
  }
}
