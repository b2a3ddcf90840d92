/** Prints plans and measures their operators, for EXPLAIN. Depends on Calcite and the runtime. */
@NullMarked
package io.rangefold.engine.explain;

import org.jspecify.annotations.NullMarked;
