/**
 * Stored tables: immutable compressed chunks, their loading and their scan. Depends on {@code
 * exec}, {@code flow}, {@code key}, {@code sort}, {@code spill} and {@code value}.
 */
@NullMarked
package io.rangefold.runtime.table;

import org.jspecify.annotations.NullMarked;
