/**
 * What JDBC, the Java API and the shell have in common: reading a result a row at a time, and
 * running statements. Depends on {@code session} and {@code mapping}; nothing in the engine depends
 * on it.
 */
@NullMarked
package io.rangefold.engine.client;

import org.jspecify.annotations.NullMarked;
