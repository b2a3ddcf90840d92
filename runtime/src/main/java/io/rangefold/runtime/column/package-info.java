/** Columns, batches and the takes that move rows between them. Depends on {@code type}. */
@NullMarked
package io.rangefold.runtime.column;

import org.jspecify.annotations.NullMarked;
