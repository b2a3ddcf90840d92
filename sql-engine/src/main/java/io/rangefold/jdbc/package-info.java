/**
 * The JDBC driver. {@link io.rangefold.jdbc.RangefoldDriver} and {@link
 * io.rangefold.jdbc.RangefoldDataSource} are its public entries. Depends on the engine's sessions,
 * and on neither the Java API nor the shell.
 */
@NullMarked
package io.rangefold.jdbc;

import org.jspecify.annotations.NullMarked;
