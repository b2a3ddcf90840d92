/**
 * What all file formats share: the files they are given, their options, and the interfaces through
 * which they are read, as tables of the {@code catalog}, and written. Knows no format.
 */
@NullMarked
package io.rangefold.engine.file.format;

import org.jspecify.annotations.NullMarked;
