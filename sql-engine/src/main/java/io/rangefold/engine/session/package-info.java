/**
 * Databases and the connections to them: settings, transactions and the cache of plans. JDBC, the
 * Java API and the shell are built on it. Depends on {@code statement} and {@code catalog}.
 */
@NullMarked
package io.rangefold.engine.session;

import org.jspecify.annotations.NullMarked;
