package io.rangefold.engine.statement;

import io.rangefold.engine.file.FileAccess;
import io.rangefold.engine.function.FunctionCatalog;
import java.time.ZoneId;

/**
 * Everything that a statement's plan depends on, other than its text and the objects that it names.
 */
public record PlanOptions(
    FunctionCatalog functions,
    FileAccess files,
    ZoneId timeZone,
    String schema,
    boolean rangeRules) {}
