/**
 * The logical operators that Calcite lacks, and the statistics that a table offers the planner.
 * Depends only on Calcite.
 */
@NullMarked
package io.rangefold.planner.logical;

import org.jspecify.annotations.NullMarked;
