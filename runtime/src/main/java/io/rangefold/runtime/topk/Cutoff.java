package io.rangefold.runtime.topk;

import java.io.Serializable;

/**
 * How many matches a left row keeps.
 *
 * @param count at least one
 * @param withTies whether it also keeps the peers of the last of those
 */
public record Cutoff(int count, boolean withTies) implements Serializable {}
