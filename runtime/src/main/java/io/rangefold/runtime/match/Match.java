package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A conjunction that can be answered from an index.
 *
 * @param exclusions equalities that must be FALSE
 * @param guards the BOOLEAN columns of each input that must be TRUE
 * @param terms the keys and bounds of the dimensions. An error in one counts only on a row that has
 *     a partner by the precondition or, without one, by the equalities.
 * @param filters the BOOLEAN terms that must be TRUE
 * @param precondition the part of the condition that guards a term which can fail, if it has bounds
 */
public record Match(
    List<Equality> equalities,
    List<Equality> exclusions,
    Sides<List<Integer>> guards,
    Sides<Projection> terms,
    Sides<List<Integer>> filters,
    List<Dimension> dimensions,
    @Nullable Match precondition)
    implements Serializable {

  /**
   * Two input columns of one type that must be equal.
   *
   * @param nullSafe whether NULL equals NULL
   */
  public record Equality(Sides<Integer> columns, DataType type, boolean nullSafe)
      implements Serializable {}

  /**
   * A term of one side that must lie within bounds made of terms of the other.
   *
   * @param key the term's number on {@code keySide}
   * @param sortedBy for each side, an input column that roughly orders its key or bounds, or -1
   */
  public record Dimension(Side keySide, int key, List<Bound> bounds, Sides<Integer> sortedBy)
      implements Serializable {
    boolean isBand() {
      return bounds.stream().map(Bound::isLower).distinct().count() > 1;
    }

    boolean isRounded() {
      return bounds.stream().anyMatch(Bound.Rounded.class::isInstance);
    }
  }

  /**
   * Whether {@link Matcher#onlyLayer} can hold all the pairs, with this side as the ordered one.
   */
  public boolean isOneLayerOrderedOn(Side side) {
    return dimensions.size() <= 1
        && exclusions.isEmpty()
        && dimensions.stream().allMatch(each -> each.keySide == side && !each.isRounded());
  }

  /** Whether {@link Matcher#markMatched} needs more than the loosest limit in each cluster. */
  public boolean sortsToMark() {
    return dimensions.size() > 1
        || !exclusions.isEmpty()
        || dimensions.stream()
            .anyMatch(
                each ->
                    each.isRounded()
                        || each.isBand()
                        || !terms.get(each.keySide).types().get(each.key).isOneWord());
  }

  /** Whether the dimensions are all that there is to the match. */
  public boolean hasOnlyDimensions() {
    return equalities.isEmpty()
        && exclusions.isEmpty()
        && Stream.of(guards, filters)
            .allMatch(tests -> tests.left().isEmpty() && tests.right().isEmpty());
  }

  /** The same match, in which an equality is null-safe only if both sides may have a NULL. */
  public Match given(Sides<Source> sources) {
    List<Equality> plain = new ArrayList<>();
    for (Equality each : equalities) {
      boolean nullSafe =
          each.nullSafe
              && sources.left().facts(each.columns.left()).nullable()
              && sources.right().facts(each.columns.right()).nullable();
      plain.add(new Equality(each.columns, each.type, nullSafe));
    }
    return new Match(plain, exclusions, guards, terms, filters, dimensions, precondition);
  }

  /** False if some guard holds for no row of its side, as one that asks for a NULL often does. */
  public boolean mayHavePairs(Sides<Relation> inputs) {
    for (Side side : Side.values()) {
      Relation rows = inputs.get(side);
      for (int guard : guards.get(side)) {
        if (areZero(rows.column(guard).words(), rows.rows())) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean areZero(long[] words, int count) {
    return count == 0 || (words[0] == 0 && Arrays.equals(words, 0, count - 1, words, 1, count));
  }

  /** A match whose clusters are those of some equalities alone. */
  Match clusteredBy(List<Equality> keys) {
    Sides<List<Integer>> none = Sides.of(side -> List.of());
    return new Match(keys, List.of(), none, terms, none, dimensions, null);
  }

  /** The equalities that all of some matches have. */
  public static List<Equality> sharedKeys(List<Match> matches) {
    return matches.get(0).equalities.stream()
        .filter(key -> matches.stream().allMatch(match -> match.equalities.contains(key)))
        .toList();
  }

  public List<Integer> keyColumns(Side side) {
    return equalities.stream().map(equality -> equality.columns.get(side)).toList();
  }
}
