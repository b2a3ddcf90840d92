/**
 * SQL text to {@link io.rangefold.engine.syntax.Statement}s, by Calcite's parser with the
 * extensions in {@code src/main/codegen}. Depends on Calcite's syntax tree and the runtime's types
 * and errors.
 */
@NullMarked
package io.rangefold.engine.syntax;

import org.jspecify.annotations.NullMarked;
