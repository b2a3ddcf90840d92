/**
 * Builds typed expressions from typed operands: which operands an operator takes, how they are
 * coerced, and what it gives. Knows nothing of names or clauses. Depends on {@code type} and {@code
 * function}.
 */
@NullMarked
package io.rangefold.engine.typing;

import org.jspecify.annotations.NullMarked;
