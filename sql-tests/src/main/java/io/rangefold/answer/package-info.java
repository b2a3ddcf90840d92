/** Reads and compares the answers of different engines, for benchmarks and differential tests. */
@NullMarked
package io.rangefold.answer;

import org.jspecify.annotations.NullMarked;
