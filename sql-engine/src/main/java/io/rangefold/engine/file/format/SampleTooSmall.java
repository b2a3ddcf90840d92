package io.rangefold.engine.file.format;

/**
 * The cause of an error at a value that does not fit a type inferred from part of a file. Planned
 * again with types from the whole file, the statement can succeed.
 */
public final class SampleTooSmall extends Exception {
  private static final long serialVersionUID = 1;
}
