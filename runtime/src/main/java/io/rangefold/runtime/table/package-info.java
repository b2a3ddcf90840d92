/**
 * Stored tables: immutable compressed chunks, their loading and their scan. Depends on {@code
 * exec}, {@code key}, {@code sort} and {@code value}.
 */
@NullMarked
package io.rangefold.runtime.table;

import org.jspecify.annotations.NullMarked;
