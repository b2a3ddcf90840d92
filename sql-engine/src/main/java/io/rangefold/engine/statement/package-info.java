/**
 * Compiles each kind of statement to a plan that holds no data: an operator that gives rows, or a
 * function from one snapshot to the next. Depends on every stage of planning, and on no session.
 */
@NullMarked
package io.rangefold.engine.statement;

import org.jspecify.annotations.NullMarked;
