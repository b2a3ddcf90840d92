/**
 * The hundreds of JDBC methods that have a fixed answer, repeat another method or are refused, kept
 * apart from the driver's logic. Internal. Depends only on the JDK and the runtime's error codes.
 */
@NullMarked
package io.rangefold.jdbc.defaults;

import org.jspecify.annotations.NullMarked;
