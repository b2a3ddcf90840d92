/**
 * CSV. A file is decoded and cut into pieces in turn, and the pieces are split by FastCSV and
 * converted in parallel. Rows are written in parallel too. Depends on {@code file.format}.
 */
@NullMarked
package io.rangefold.engine.file.csv;

import org.jspecify.annotations.NullMarked;
