/** Programs that time the engine, its kernels and its driver, mostly beside DuckDB. */
@NullMarked
package io.rangefold.benchmark;

import org.jspecify.annotations.NullMarked;
