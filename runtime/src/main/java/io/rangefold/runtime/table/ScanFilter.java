package io.rangefold.runtime.table;

import io.rangefold.runtime.exec.Condition;
import java.util.List;

/**
 * A condition that a scan tests before it decodes the other columns.
 *
 * @param columns the table's columns that make up the condition's input
 */
public record ScanFilter(List<Integer> columns, Condition condition) {}
