/**
 * Arrow at the engine's borders: its types and arrays to columns, and columns to its vectors. Needs
 * no JVM flag. Depends on {@code column}, {@code type} and {@code value}.
 */
@NullMarked
package io.rangefold.runtime.arrow;

import org.jspecify.annotations.NullMarked;
