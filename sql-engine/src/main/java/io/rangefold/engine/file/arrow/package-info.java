/**
 * Arrow IPC files and streams. Reading goes from the format's metadata straight to columns, with no
 * vectors between. Depends on {@code file.format}.
 */
@NullMarked
package io.rangefold.engine.file.arrow;

import org.jspecify.annotations.NullMarked;
