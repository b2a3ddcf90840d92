package io.rangefold.engine.file.csv;

import java.util.List;
import java.util.function.Predicate;

/** A file's first records, split by one delimiter. */
record Head(List<HeadRow> rows, CsvOptions options) {
  boolean isValue(String cell) {
    return ColumnProfile.isValue(cell, options);
  }

  boolean isNull(String cell) {
    return cell.isEmpty() || cell.equals(options.syntax().nullText());
  }

  /** The cells of a column below a row, other than NULLs. */
  List<String> cellsBelow(int index, int column) {
    return rows.stream()
        .skip(index + 1L)
        .map(row -> row.cell(column))
        .filter(cell -> !isNull(cell))
        .toList();
  }

  /** Whether the cells below a row are all numbers, dates and the like, and there are some. */
  boolean holdsValues(int index, int column) {
    List<String> cells = cellsBelow(index, column);
    return !cells.isEmpty() && cells.stream().allMatch(this::isValue);
  }

  /** The rows below one, other than blank ones. */
  List<HeadRow> below(int index) {
    return rows.stream().skip(index + 1L).filter(row -> !row.isBlank()).toList();
  }

  /** The place of the first row that passes a test, or else the number of rows. */
  int firstRow(Predicate<HeadRow> test) {
    return (int) rows.stream().takeWhile(test.negate()).count();
  }

  /** The place of the next row below one that is not blank, or else the number of rows. */
  int next(int index) {
    int next = index + 1;
    while (next < rows.size() && rows.get(next).isBlank()) {
      next++;
    }
    return Math.min(next, rows.size());
  }
}
