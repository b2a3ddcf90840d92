package io.rangefold.engine.statement;

import io.rangefold.engine.file.FileAccess;
import io.rangefold.engine.function.FunctionCatalog;
import java.time.ZoneId;

/** Besides its text and the names in it, all that a statement's plan depends on. */
public record PlanOptions(
    FunctionCatalog functions, FileAccess files, ZoneId timeZone, boolean rangeRules) {}
