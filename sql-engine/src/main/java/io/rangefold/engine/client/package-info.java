/**
 * What JDBC, the Java API and the shell have in common: reading a result a row at a time, and
 * Java's forms of SQL values. Depends on {@code session}; nothing in the engine depends on it.
 */
@NullMarked
package io.rangefold.engine.client;

import org.jspecify.annotations.NullMarked;
