/**
 * Turns an optimised plan into the runtime's operators, with one translator for each kind of node.
 * Depends on {@code catalog} and {@code codegen}.
 */
@NullMarked
package io.rangefold.engine.physical;

import org.jspecify.annotations.NullMarked;
