/**
 * Window functions. The rows are sorted once, and each thread then evaluates every function on a
 * page of them at a time, fetching whatever else a frame reaches. Depends on {@code sort}, {@code
 * range}, {@code match}, {@code aggregate} and {@code spill}.
 */
@NullMarked
package io.rangefold.runtime.window;

import org.jspecify.annotations.NullMarked;
