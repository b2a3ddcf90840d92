/**
 * Tables whose rows another database gives through JDBC. Depends on {@code catalog}; only the Java
 * API depends on it.
 */
@NullMarked
package io.rangefold.engine.remote;

import org.jspecify.annotations.NullMarked;
