/** The physical join that emits pairs, and the rule that makes it. Depends on {@code condition}. */
@NullMarked
package io.rangefold.planner.join;

import org.jspecify.annotations.NullMarked;
