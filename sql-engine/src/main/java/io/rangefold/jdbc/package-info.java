/**
 * The JDBC driver. {@link io.rangefold.jdbc.RangefoldDriver} and {@link
 * io.rangefold.jdbc.RangefoldDataSource} are its public entries. Depends on the engine's sessions,
 * and on the Java API only to unwrap a connection.
 */
@NullMarked
package io.rangefold.jdbc;

import org.jspecify.annotations.NullMarked;
