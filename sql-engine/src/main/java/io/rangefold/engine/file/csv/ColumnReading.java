package io.rangefold.engine.file.csv;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one column's text becomes values, in one file.
 *
 * @param inferred whether the type was inferred, so that a value must fit it without rounding
 * @param sampled whether inference saw only some of the rows
 * @param emptyTextIsNull whether {@code ""} is NULL where the type is not text
 * @param spellings those that the file may use; where there are two, both must agree on a value
 * @param ambiguity the error for a query that reads the column, if its values have two meanings
 */
record ColumnReading(
    DataType type,
    boolean inferred,
    boolean sampled,
    boolean emptyTextIsNull,
    List<Spelling> spellings,
    @Nullable RangefoldException ambiguity) {}
