/**
 * Equality of rows: hashes, and tables that number the distinct keys of a grouping or a join.
 * Depends on {@code column} and {@code memory}.
 */
@NullMarked
package io.rangefold.runtime.key;

import org.jspecify.annotations.NullMarked;
