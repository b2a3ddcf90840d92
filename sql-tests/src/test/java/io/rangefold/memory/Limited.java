package io.rangefold.memory;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** Opens databases that have a memory limit. */
final class Limited {
  /** A limit within which every query of these tests runs in memory. */
  static final int AMPLE = 1200;

  private Limited() {}

  /** Connections with the same name share a database, unless it is empty. */
  static Connection connect(String name, int megabytes, List<String> setup) throws SQLException {
    String place = name.isEmpty() ? "" : "mem:" + name;
    Connection connection =
        DriverManager.getConnection(
            "jdbc:rangefold:%s?memory_limit=%dMB&threads=%d"
                .formatted(place, megabytes, Integer.getInteger("threads", 2)));
    for (String sql : setup) {
      Answer.of(connection, sql).orThrow();
    }
    return connection;
  }

  /** What is wrong with a query's answer on a connection, or null. */
  static String fault(Connection connection, String sql, Answer expected) {
    Answer answer = Answer.of(connection, sql);
    return answer.failed() ? answer.failure().getMessage() : answer.differenceFrom(expected);
  }
}
