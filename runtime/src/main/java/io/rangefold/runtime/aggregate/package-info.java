/** Aggregate functions, each defined once for GROUP BY, windows and range joins. */
@NullMarked
package io.rangefold.runtime.aggregate;

import org.jspecify.annotations.NullMarked;
