/** The engine's one exception and its codes. Depends on nothing. */
@NullMarked
package io.rangefold.runtime.error;

import org.jspecify.annotations.NullMarked;
