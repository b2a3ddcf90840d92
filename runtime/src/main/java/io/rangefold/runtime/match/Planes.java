package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Points divided by the alternatives that they take part in, as intervals with and without an end
 * are, with a {@link Plane} for each such class that has one.
 *
 * @param unplaced flags the points that may have a match, and are in no plane
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Planes(List<Plane> all, boolean[] unplaced) {
  /**
   * Places points for so many rows, which have the given values. It leaves out those without a
   * group, and those that match the same rows as the first of their group.
   *
   * @param groups for each point, one that stands for its group
   */
  public static Planes of(
      Query query,
      List<Conjunction> condition,
      Labels groups,
      Labels values,
      int rows,
      Reservation memory) {
    int count = groups.count();
    boolean[] unplaced = needed(condition, groups, count, memory);
    boolean[] waiting = memory.flags(count);
    System.arraycopy(unplaced, 0, waiting, 0, count);
    List<Plane> planes = new ArrayList<>();
    int classes = query.threshold(Threshold.PLANES);
    for (int first = 0; first < count && classes > 0; first++) {
      if (waiting[first]) {
        query.checkCancelled();
        classes--;
        int model = first;
        boolean[] included = classOf(model, condition, waiting, count, memory);
        List<Conjunction> own =
            condition.stream().filter(each -> each.clusterOfPoint(model) >= 0).toList();
        Plane plane = place(query, own, included, count, values, rows, memory);
        if (plane != null) {
          planes.add(plane);
          IntStream.range(0, plane.width()).forEach(i -> unplaced[plane.points()[i]] = false);
        }
        memory.free(included);
      }
    }
    return new Planes(planes, unplaced);
  }

  /** A difference takes a dimension if one is to spare, and otherwise makes {@link Holes}. */
  private static @Nullable Plane place(
      Query query,
      List<Conjunction> condition,
      boolean[] included,
      int count,
      Labels values,
      int rows,
      Reservation memory) {
    List<Conjunction> differing =
        condition.stream().filter(each -> !each.differences().isEmpty()).toList();
    if (differing.stream().anyMatch(each -> each.differences().size() > 1)) {
      return null;
    }
    Reservation own = memory.child();
    List<Conjunction> halves =
        condition.stream().flatMap(each -> each.split(count, rows, own).stream()).toList();
    Plane plane = Plane.of(query, halves, included, count, own);
    if (plane != null) {
      return plane;
    }
    own.close();
    return !differing.isEmpty()
            && differing.stream()
                .allMatch(each -> Holes.areFew(query, each, count, values, rows, memory))
        ? Plane.of(query, condition, included, count, memory)
        : null;
  }

  private static boolean[] needed(
      List<Conjunction> condition, Labels groups, int count, Reservation memory) {
    boolean[] needed = memory.flags(count);
    int[] firsts = groups.members(count, memory);
    for (Conjunction alternative : condition) {
      for (int point = 0; point < count; point++) {
        int group = groups.of()[point];
        needed[point] |=
            group >= 0
                && alternative.clusterOfPoint(point) >= 0
                && (firsts[group] == point || !repeats(point, firsts[group], condition));
      }
    }
    memory.free(firsts);
    return needed;
  }

  private static boolean repeats(int point, int other, List<Conjunction> condition) {
    boolean alike = true;
    for (int i = 0; alike && i < condition.size(); i++) {
      alike = condition.get(i).treatsAlike(point, other);
    }
    return alike;
  }

  /** Takes from the waiting points those that are in the same alternatives as one of them. */
  private static boolean[] classOf(
      int model, List<Conjunction> condition, boolean[] waiting, int count, Reservation memory) {
    boolean[] included = memory.flags(count);
    System.arraycopy(waiting, 0, included, 0, count);
    for (Conjunction alternative : condition) {
      int own = alternative.clusterOfPoint(model);
      for (int point = model; point < count; point++) {
        included[point] &= (alternative.clusterOfPoint(point) ^ own) >= 0;
      }
    }
    for (int point = model; point < count; point++) {
      waiting[point] &= !included[point];
    }
    return included;
  }
}
