package io.rangefold.engine.codegen;

/** The loop around a kernel's terms. In each, {@code i} is the row. */
enum Form {
  /**
   * Writes each term's value to an {@link Output}, row after row until a {@link TextAllowance} is
   * spent, and returns the number of rows.
   */
  PROJECT(
      """
      for (int i = 0; i < count; i++) {
      %s}
      %sreturn count;
      """),

  /** Lists in {@code rows} the rows for which the term is TRUE, and returns their number. */
  SELECT(
      """
      int selected = 0;
      for (int i = 0; i < count; i++) {
      %s}
      %sreturn selected;
      """),

  /** As {@link #SELECT}, among the rows that are already listed. */
  NARROW(
      """
      int selected = 0;
      for (int listed = 0; listed < count; listed++) {
      int i = rows[listed];
      %s}
      %sreturn selected;
      """),

  /** Writes the term's value for the row numbered {@code count} to a {@link Cell}. */
  ROW(
      """
      int i = count;
      %s%sreturn 1;
      """);

  private final String template;

  Form(String template) {
    this.template = template;
  }

  String around(CharSequence perRow, CharSequence afterwards) {
    return template.formatted(perRow, afterwards);
  }
}
