/**
 * Reads and writes files of JSON: one value after another, or one array. Depends on {@code format}.
 */
@NullMarked
package io.rangefold.engine.file.json;

import org.jspecify.annotations.NullMarked;
