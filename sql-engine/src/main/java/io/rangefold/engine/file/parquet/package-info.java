/**
 * Parquet. Its metadata is read and written by parquet-java's structures, and its pages are decoded
 * here, straight into columns. Depends on {@code file.format}.
 */
@NullMarked
package io.rangefold.engine.file.parquet;

import org.jspecify.annotations.NullMarked;
