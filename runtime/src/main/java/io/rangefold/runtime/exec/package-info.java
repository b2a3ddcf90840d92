/**
 * How operators run: a query's context, its threads, and the pull of batches a morsel at a time.
 * Depends on {@code column} and {@code memory}, and on no operator.
 */
@NullMarked
package io.rangefold.runtime.exec;

import org.jspecify.annotations.NullMarked;
