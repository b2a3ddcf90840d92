package io.rangefold.engine.catalog;

import io.rangefold.engine.syntax.ExpressionTemplate;

/** A CHECK constraint. A row meets it unless the condition is FALSE. */
public record Check(String name, ExpressionTemplate condition) {}
