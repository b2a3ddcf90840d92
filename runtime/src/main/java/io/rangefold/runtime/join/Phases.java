package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Cover;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.SourceSequence;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lists the parts of a join's output, each of which is opened only when its turn comes. */
public final class Phases {
  private final Query query;
  private final List<Supplier<Source>> parts = new ArrayList<>();

  public Phases(Query query) {
    this.query = query;
  }

  public void add(Supplier<Source> part) {
    parts.add(part);
  }

  public <T> void addEach(Iterable<T> items, Function<T, Source> part) {
    items.forEach(item -> add(() -> part.apply(item)));
  }

  /** A part for each layer of a cover, and an empty one if it turns out to have no more. */
  public static Source ofLayers(
      Query query, Cover cover, Function<Layer, Source> opener, Runnable onClose) {
    Supplier<Source> part =
        () -> {
          Layer layer = cover.next();
          return layer == null ? new Relation(0).scan(query, () -> {}) : opener.apply(layer);
        };
    Source first = part.get();
    Iterable<Supplier<Source>> parts =
        () ->
            Stream.<Supplier<Source>>iterate(
                    () -> first, next -> !next.equals(part) || !cover.isDone(), last -> part)
                .iterator();
    return new SourceSequence(parts, first.estimatedRows(), onClose);
  }

  /** The parts as one source, with the first part's estimate if that is more than the given one. */
  public Source open(long estimatedRows, Runnable onClose) {
    Source first = parts.isEmpty() ? new Relation(0).scan(query, () -> {}) : parts.get(0).get();
    List<Supplier<Source>> opened = new ArrayList<>(List.of(() -> first));
    parts.stream().skip(1).forEach(opened::add);
    return new SourceSequence(opened, Math.max(estimatedRows, first.estimatedRows()), onClose);
  }
}
