package io.rangefold.shell;

import io.rangefold.engine.catalog.TableInfo;
import io.rangefold.engine.session.Session;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes the names of the current tables and columns, and the common keywords. */
record NameCompleter(Session session) implements Completer {
  private static final List<String> KEYWORDS =
      List.of(
          """
          ANALYZE ASOF BEGIN BETWEEN CASE CAST COMMIT COPY CREATE CROSS DELETE DESCRIBE DISTINCT
          DROP ELSE EXCEPT EXISTS EXPLAIN FILTER FOLLOWING FROM FULL GROUP HAVING INNER INSERT
          INTERSECT INTERVAL INTO JOIN LATERAL LEFT LIKE LIMIT NULL OFFSET ORDER OVER PARTITION
          PRECEDING QUALIFY RANGE RECURSIVE RIGHT ROLLBACK ROWS SELECT SHOW TABLE TABLES TEMPORARY
          THEN TIMESTAMP UNBOUNDED UNION UPDATE USING VALUES VIEW WHEN WHERE WINDOW WITH
          generate_series read_arrow read_csv read_json read_parquet"""
              .split("\\s"));

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (TableInfo table : session.tables()) {
      names.add(table.name());
      table.fields().stream().map(Field::name).forEach(names::add);
    }
    names.addAll(KEYWORDS);
    for (String name : names) {
      // Any other name needs quotes, and a word that is being completed has none.
      if (name.chars().allMatch(Character::isJavaIdentifierPart)) {
        candidates.add(new Candidate(name));
      }
    }
  }
}
