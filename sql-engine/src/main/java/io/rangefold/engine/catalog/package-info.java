/**
 * What names mean: tables, views and their versions. Depends on {@code type} and the runtime, and
 * on no part of planning.
 */
@NullMarked
package io.rangefold.engine.catalog;

import org.jspecify.annotations.NullMarked;
