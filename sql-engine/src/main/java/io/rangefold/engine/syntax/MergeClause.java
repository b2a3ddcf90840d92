package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * One WHEN clause of a MERGE.
 *
 * @param row the values to insert or assign, or the message of an ERROR
 */
public record MergeClause(
    SqlParserPos place, Match match, @Nullable SqlNode condition, Verb verb, Row row) {
  /** Which sides of the join have a row. */
  public enum Match {
    BOTH("WHEN MATCHED"),
    SOURCE_ONLY("WHEN NOT MATCHED"),
    TARGET_ONLY("WHEN NOT MATCHED BY SOURCE");

    private final String sql;

    Match(String sql) {
      this.sql = sql;
    }

    public String sql() {
      return sql;
    }
  }

  /** What is done with a row. */
  public enum Verb {
    INSERT,
    UPDATE,
    DELETE,
    ERROR,
    NOTHING;

    boolean changesRow() {
      return this != ERROR && this != NOTHING;
    }

    /** The number that stands for it in a query's rows. */
    @SuppressWarnings("EnumOrdinal") // The number never leaves one execution.
    public int code() {
      return ordinal();
    }
  }

  /**
   * Values for some of the target's columns.
   *
   * @param columns empty where none are listed
   * @param values null for the source's columns, and empty for DEFAULT VALUES
   * @param byName whether the source's columns go to those that have their names
   * @param overriding whether a column that is GENERATED ALWAYS may be given a value
   */
  public record Row(
      List<String> columns, @Nullable List<SqlNode> values, boolean byName, boolean overriding) {
    public static final Row NONE = of(List.of(), List.of(), false);

    public static Row of(List<String> columns, List<SqlNode> values, boolean overriding) {
      return new Row(columns, values, false, overriding);
    }

    public static Row of(List<Statement.Assignment> assignments, boolean overriding) {
      return of(
          assignments.stream().map(Statement.Assignment::column).toList(),
          assignments.stream().map(Statement.Assignment::value).toList(),
          overriding);
    }

    static Row ofSource(boolean byName) {
      return new Row(List.of(), null, byName, false);
    }
  }

  /** Appends this to the clauses before it, unless it makes no sense there. */
  void addTo(List<MergeClause> earlier) {
    boolean needsTarget = verb == Verb.UPDATE || verb == Verb.DELETE;
    if (match == Match.SOURCE_ONLY ? needsTarget : verb == Verb.INSERT) {
      throw refused("cannot " + verb);
    } else if (match == Match.TARGET_ONLY && row.values == null) {
      throw refused("has no source row to copy; write UPDATE SET column = value");
    } else if (earlier.stream().anyMatch(each -> each.match == match && each.condition == null)) {
      throw refused("cannot be reached, since an earlier one has no condition");
    }
    earlier.add(this);
  }

  private RangefoldException refused(String reason) {
    return SqlErrors.at(place, ErrorCode.SYNTAX, match.sql + " " + reason);
  }
}
