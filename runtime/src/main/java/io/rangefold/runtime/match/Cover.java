package io.rangefold.runtime.match;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Layers that hold each matching pair once. How many there are depends on the data, so they are
 * made one at a time. Each must be finished with, and its memory closed, before the next is asked
 * for.
 */
public final class Cover {

  /** The work that is still to do. A step may offer one layer, or put more steps in its place. */
  private final Deque<Runnable> steps = new ArrayDeque<>();

  private @Nullable Layer ready;
  private List<Axis> untested = List.of();

  /** The next layer, which has at least one pair, or null if there is none. */
  public @Nullable Layer next() {
    Layer layer = peek();
    ready = null;
    return layer;
  }

  /** Whether that is certain. Making the next layer shows it. */
  public boolean hasOneLayerAtMost() {
    return peek() == null || steps.isEmpty();
  }

  /** The next layer if it is known to be the last. Otherwise null, and no layer is taken. */
  public @Nullable Layer only() {
    return hasOneLayerAtMost() ? next() : null;
  }

  /** Passes on each remaining layer, and closes its memory afterwards. */
  public void forEach(Consumer<Layer> action) {
    for (Layer layer = next(); layer != null; layer = next()) {
      action.accept(layer);
      layer.memory().close();
    }
  }

  /** Whether {@link #next} is certain to return null. */
  public boolean isDone() {
    return ready == null && steps.isEmpty();
  }

  /** The axes on which a pair of the latest layer may yet fail. An exact cover has none. */
  public List<Axis> untested() {
    return untested;
  }

  /** Puts some steps, in their order, ahead of those that are waiting. */
  void then(List<Runnable> first) {
    for (int i = first.size() - 1; i >= 0; i--) {
      steps.push(first.get(i));
    }
  }

  /** The same, with a step for each of some items. */
  <T> void then(List<T> items, Consumer<T> step) {
    then(items.stream().<Runnable>map(item -> () -> step.accept(item)).toList());
  }

  void offer(Layer layer, List<Axis> open) {
    if (layer.ranges().width() == 0) {
      layer.memory().close();
    } else {
      ready = layer;
      untested = open;
    }
  }

  private @Nullable Layer peek() {
    while (ready == null && !steps.isEmpty()) {
      steps.pop().run();
    }
    return ready;
  }
}
