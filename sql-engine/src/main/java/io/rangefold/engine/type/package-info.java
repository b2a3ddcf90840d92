/**
 * The engine's types as Calcite sees them, and which types mix. Depends on Calcite and on the
 * runtime's types.
 */
@NullMarked
package io.rangefold.engine.type;

import org.jspecify.annotations.NullMarked;
