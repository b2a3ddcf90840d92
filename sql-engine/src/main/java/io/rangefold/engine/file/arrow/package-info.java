/**
 * Arrow IPC files and streams. Their buffers become columns, and columns become buffers, with no
 * vectors between. Depends on {@code file.format}.
 */
@NullMarked
package io.rangefold.engine.file.arrow;

import org.jspecify.annotations.NullMarked;
