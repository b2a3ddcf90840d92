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
 * layers. The pairs of the others are left to a {@link PairVisitor}. So few groups or few values
 * cost a few passes, and nothing costs more than its pairs.
 */
final class Deduplication {
  /** Beyond this, making the layers anew costs little beside the pairs of one list. */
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

  private Deduplication(
      Query query, Targets targets, int slots, LabelledLayer.Sequence layers, Reservation memory) {
    this.query = query;
    this.targets = targets;
    this.slots = slots;
    this.layers = layers;
    this.memory = memory;
    pairsOfGroup = memory.zeroedLongs(slots);
    pairsOfValue = memory.zeroedLongs(targets.values().count());
    layers.forEach(this::countPairs);
  }

  /** Folds any layers into so many slots. */
  static void fold(
      Query query, Targets targets, int slots, LabelledLayer.Sequence layers, Reservation memory) {
    try (Reservation own = memory.child()) {
      Deduplication all = new Deduplication(query, targets, slots, layers, own);
      long spare = Math.min(query.grant().offer(Share.OPTIONAL) / Integer.BYTES, MOST_LISTED_PAIRS);
      long room = Math.min(Math.max(spare, all.layerRows), Integer.MAX_VALUE / 2);
      Role role = all.foldFrequent(room);
      new PairVisitor(query, targets, slots, own).list(layers, role, all.pairs(role), room);
    }
  }

  /** The same for one layer whose ranges are in order of their labels, and need no list. */
  static void foldSorted(
      Query query, Targets targets, int slots, LabelledLayer layer, Reservation memory) {
    try (Reservation own = memory.child()) {
      PairVisitor visitor = new PairVisitor(query, targets, slots, own);
      LabelledLayer.Sequence rest = layer::visit;
      // Few pairs are visited sooner than they are counted.
      if (layer.ranges().width() > layer.rows() * query.threshold(Threshold.PAIRS_PER_BITMAP_ROW)) {
        Deduplication all = new Deduplication(query, targets, slots, rest, own);
        Role role = all.foldFrequent(Long.MAX_VALUE);
        int[] rare = own.ints(all.labels(role));
        for (int label = 0; label < all.labels(role); label++) {
          rare[label] = all.pairs(role)[label] > 0 ? label : -1;
        }
        rest = rest.relabelled(role, rare);
      }
      rest.forEach(each -> visitor.scan(each.compact(query)));
    }
  }

  /**
   * Chooses a role, and folds those of its labels that are worth a bit or have more than so many
   * pairs. Their numbers of pairs become 0.
   */
  private Role foldFrequent(long most) {
    long few =
        Math.min(most, passRows * query.threshold(Threshold.PAIRS_PER_BITMAP_ROW) / Long.SIZE);
    Role role = cost(Role.GROUPS, few) < cost(Role.VALUES, few) ? Role.GROUPS : Role.VALUES;
    long[] pairs = pairs(role);
    int[] frequent = memory.ints(labels(role));
    int count = 0;
    for (int label = 0; label < labels(role); label++) {
      if (pairs[label] > few) {
        frequent[count++] = label;
        pairs[label] = 0;
      }
    }
    new Bitmaps(query, targets, layers, role, labels(role), labels(role.other()), memory)
        .fold(frequent, count);
    memory.free(frequent);
    return role;
  }

  private long[] pairs(Role role) {
    return role == Role.GROUPS ? pairsOfGroup : pairsOfValue;
  }

  private int labels(Role role) {
    return role.labels(slots, targets);
  }

  private long cost(Role role, long few) {
    return Arrays.stream(pairs(role), 0, labels(role)).map(pairs -> Math.min(pairs, few + 1)).sum();
  }

  private void countPairs(LabelledLayer whole) {
    passRows += whole.rows();
    layerRows = Math.max(layerRows, whole.rows());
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
}
