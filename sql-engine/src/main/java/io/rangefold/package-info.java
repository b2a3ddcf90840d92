/**
 * The Java API. Start from {@link io.rangefold.Rangefold}. Every failure is a {@link
 * io.rangefold.runtime.error.RangefoldException}. Depends on the engine's sessions, and on neither
 * the JDBC driver nor the shell.
 */
@NullMarked
package io.rangefold;

import org.jspecify.annotations.NullMarked;
