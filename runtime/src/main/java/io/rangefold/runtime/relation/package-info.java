/** Rows held whole in memory, one array a column, as joins, sorts and windows need them. */
@NullMarked
package io.rangefold.runtime.relation;

import org.jspecify.annotations.NullMarked;
