package io.rangefold.engine.validate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query while a statement is being planned, because its rows decide the statement's columns.
 */
public interface RowReader {
  /** The first so many rows, as boxed values. */
  List<List<@Nullable Object>> read(AnalyzedQuery query, int limit);
}
