package io.rangefold.runtime.error;

import java.io.Serializable;

/** A place in SQL text. Lines and columns count from 1, and a tab is one column. */
public record SqlPosition(int line, int column) implements Serializable {}
