/**
 * Converts between an application's objects and SQL values: single values, collections, arrays,
 * maps, optionals, records and beans. Depends on {@code type} and {@code session}.
 */
@NullMarked
package io.rangefold.engine.mapping;

import org.jspecify.annotations.NullMarked;
