package io.rangefold.planner.plan;

import java.util.List;

/** A plan, and the column that stands at each position of its result. */
public record Projected(Plan plan, List<Integer> columns) {}
