/** SQL types and how their values are laid out. Depends only on {@code error}. */
@NullMarked
package io.rangefold.runtime.type;

import org.jspecify.annotations.NullMarked;
