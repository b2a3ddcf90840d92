/**
 * Tables over an application's own data: Arrow vectors, arrays and objects, each read where it
 * lies. Depends on {@code catalog} and {@code mapping}; only the Java API depends on it.
 */
@NullMarked
package io.rangefold.engine.embed;

import org.jspecify.annotations.NullMarked;
