package io.rangefold.script;

import java.io.StringReader;
import java.io.StringWriter;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import net.hydromatic.quidem.AbstractCommand;
import net.hydromatic.quidem.Command;
import net.hydromatic.quidem.Quidem;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Quidem script on a fresh database. Two commands are our own: {@code !plan} prints EXPLAIN,
 * and {@code !error} runs any kind of statement to its end and expects a part of "SQLSTATE:
 * message".
 *
 * @param checkPlans whether {@code !plan} is run, or only echoed
 */
record QuidemScript(String url, boolean checkPlans) {
  private static final String CONNECT = "!use rangefold\n";

  /** Quidem offers a handler only the commands whose names it does not know. */
  private static final String OWN = "own-";

  /** Returns the script with the actual output in place of the expected. */
  String run(String script) {
    StringWriter output = new StringWriter();
    String renamed = script.replaceAll("(?m)^!(plan|error)$", "!" + OWN + "$1");
    new Quidem(
            Quidem.configBuilder()
                .withReader(new StringReader(CONNECT + renamed))
                .withWriter(output)
                .withConnectionFactory(
                    (name, reference) -> reference ? null : DriverManager.getConnection(url))
                .withCommandHandler((lines, expected, line) -> parse(line, expected))
                .withStackLimit(1500)
                .build())
        .execute();
    return output.toString().replace(System.lineSeparator(), "\n").substring(CONNECT.length());
  }

  private @Nullable Command parse(String line, List<String> expected) {
    return switch (line) {
      case OWN + "plan" ->
          command("!plan", (statement, sql) -> checkPlans ? plan(statement, sql) : expected);
      case OWN + "error" -> command("!error", (statement, sql) -> error(statement, sql, expected));
      default -> null;
    };
  }

  private static List<String> plan(Statement statement, String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery("EXPLAIN " + sql)) {
      while (rows.next()) {
        rows.getString(1).lines().forEach(lines::add);
      }
    }
    return lines;
  }

  private static List<String> error(Statement statement, String sql, List<String> expected) {
    try {
      int count = 0;
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          count++;
        }
      }
      return List.of("No error, and " + count + " rows");
    } catch (SQLException e) {
      String actual = e.getSQLState() + ": " + e.getMessage();
      boolean matches = !expected.isEmpty() && actual.contains(String.join("\n", expected));
      return matches ? expected : actual.lines().toList();
    }
  }

  private static Command command(String name, Output output) {
    return new AbstractCommand() {
      @Override
      public void execute(Context context, boolean execute) throws SQLException {
        try (Statement statement = context.connection().createStatement()) {
          context.echo(output.lines(statement, context.previousSqlCommand().sql));
        }
        context.echo(List.of(name));
      }
    };
  }

  private interface Output {
    List<String> lines(Statement statement, String sql) throws SQLException;
  }
}
