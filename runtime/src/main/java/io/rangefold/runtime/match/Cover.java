package io.rangefold.runtime.match;

import java.util.List;
import java.util.function.Supplier;

/**
 * Layers that hold each matching pair once. They are made one at a time, in order, and each must be
 * finished with before the next is asked for.
 *
 * @param exact false if the layers also hold pairs that fail a dimension
 */
public record Cover(List<Supplier<Layer>> layers, boolean exact) {}
