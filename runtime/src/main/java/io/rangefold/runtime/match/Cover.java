package io.rangefold.runtime.match;

import java.util.List;
import java.util.function.Supplier;

/**
 * Layers that hold each matching pair once. They are made one at a time, in order, and each must be
 * finished with before the next is asked for.
 *
 * @param untested the axes on which a pair of the layers may yet fail
 */
public record Cover(List<Supplier<Layer>> layers, List<Axis> untested) {}
