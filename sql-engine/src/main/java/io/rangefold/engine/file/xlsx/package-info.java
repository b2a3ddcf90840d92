/** Writes spreadsheets in the Office Open XML format. Depends on {@code format}. */
@NullMarked
package io.rangefold.engine.file.xlsx;

import org.jspecify.annotations.NullMarked;
