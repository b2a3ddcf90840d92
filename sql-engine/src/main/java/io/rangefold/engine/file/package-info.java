/**
 * Files as SQL sees them: which may be touched, the table functions that read them, and COPY. The
 * formats live in the packages below this one.
 */
@NullMarked
package io.rangefold.engine.file;

import org.jspecify.annotations.NullMarked;
