/** The memory budget, and the reservations through which every large array is allocated. */
@NullMarked
package io.rangefold.runtime.memory;

import org.jspecify.annotations.NullMarked;
