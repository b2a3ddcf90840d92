/**
 * The command line: scripts, the prompt and the output formats. Depends on the engine's sessions,
 * and on neither JDBC nor the Java API.
 */
@NullMarked
package io.rangefold.shell;

import org.jspecify.annotations.NullMarked;
