package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.MergeClause.Verb;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an UPDATE, DELETE or MERGE does, as a query that gives one row for each change.
 *
 * <p>Such a row has the address of the target's row, which is NULL for an insertion, and then the
 * new values of some columns. If it is detailed, it goes on with a BOOLEAN that asks for an
 * identity value, the code of its {@link Verb}, and the values of the source that RETURNING reads.
 *
 * @param columns the table's columns that the rows have: first those that an update assigns
 * @param assigned the number of those
 * @param verbs all that may be done with a row
 * @param returning reads the changes as a transition table
 */
public record AnalyzedChange(
    AnalyzedQuery rows,
    List<Integer> columns,
    int assigned,
    Set<Verb> verbs,
    @Nullable AnalyzedQuery returning) {}
