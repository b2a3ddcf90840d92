/**
 * The engine behind JDBC, the Java API and the shell. It is no API: any of it may change. This
 * package holds only the product's names, and depends on nothing.
 */
@NullMarked
package io.rangefold.engine;

import org.jspecify.annotations.NullMarked;
