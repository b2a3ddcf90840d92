/**
 * Runs the planner's phases over a validated query. Depends on the planner rules, and on code
 * generation to fold constants.
 */
@NullMarked
package io.rangefold.engine.optimize;

import org.jspecify.annotations.NullMarked;
