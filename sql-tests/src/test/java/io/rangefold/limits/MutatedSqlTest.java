package io.rangefold.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Statements spliced from one another's tokens meet no internal error. */
public class MutatedSqlTest {
  private static final List<String> TOPICS =
      List.of(
          "clauses",
          "conveniences",
          "names",
          "nulls",
          "numbers",
          "subqueries",
          "text",
          "times",
          "windows",
          "with");
  private static final Pattern STATEMENT =
      Pattern.compile("(?ms)^(SELECT|WITH|CREATE|INSERT|ALTER) .*?;$");
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|[\\w.]+|[<>=:|]+|\\S");
  private static final List<String> ODD_VALUES =
      List.of(
          "NULL", "?", "''", "0", "(SELECT NULL)", "count(*)", "rank() OVER ()", "random()", "*");

  @Test
  void mutatedStatementsArePlannedOrRefused() {
    Random random = new Random(Long.getLong("seed", 1));
    List<List<String>> seeds =
        statements().stream()
            .map(sql -> TOKEN.matcher(sql).results().map(MatchResult::group).toList())
            .toList();
    int trials = Integer.getInteger("trials", 5000);
    int accepted = 0;
    for (int trial = 0; trial < trials; trial++) {
      accepted += SqlFuzzer.plan(mutant(seeds, random)) ? 1 : 0;
    }
    assertThat(accepted).isBetween(trials / 50, trials / 2);
  }

  static String mutant(List<List<String>> seeds, Random random) {
    List<String> tokens = new ArrayList<>(pick(seeds, random));
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(tokens.size());
      List<String> donor = pick(seeds, random);
      int from = random.nextInt(donor.size());
      switch (random.nextInt(4)) {
        case 0 -> tokens.set(at, pick(ODD_VALUES, random));
        case 1 -> tokens.set(at, pick(tokens, random));
        case 2 -> tokens.set(at, donor.get(from));
        default ->
            tokens.addAll(at, donor.subList(from, from + random.nextInt(donor.size() - from)));
      }
    }
    return String.join(" ", tokens);
  }

  /** Writes the statements into a folder, as a corpus for {@link SqlFuzzer}. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    List<String> statements = statements();
    for (int i = 0; i < statements.size(); i++) {
      Files.writeString(folder.resolve(i + ".sql"), statements.get(i));
    }
  }

  static List<String> statements() {
    return TOPICS.stream()
        .flatMap(topic -> STATEMENT.matcher(script(topic)).results().map(MatchResult::group))
        .toList();
  }

  private static String script(String topic) {
    try (InputStream in =
        MutatedSqlTest.class.getResourceAsStream("/sql/dialect-" + topic + ".iq")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
