/** Sorting, by radix on keys that have been made into order-preserving integers. */
@NullMarked
package io.rangefold.runtime.sort;

import org.jspecify.annotations.NullMarked;
