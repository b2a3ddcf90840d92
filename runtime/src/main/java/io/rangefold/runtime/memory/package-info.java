/**
 * The memory budget, the grant that a query's operators divide, and the reservations through which
 * every large array is allocated.
 */
@NullMarked
package io.rangefold.runtime.memory;

import org.jspecify.annotations.NullMarked;
