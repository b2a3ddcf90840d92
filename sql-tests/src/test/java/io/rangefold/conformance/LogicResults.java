package io.rangefold.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.conformance.LogicScript.Entry;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Prints a result as SQLite's logic tests record it. */
final class LogicResults {
  private LogicResults() {}

  /** The lines that should equal the query's expected ones. */
  static List<String> print(Entry query, ResultSet results) throws SQLException {
    String types = query.header().get(1);
    List<String[]> rows = new ArrayList<>();
    while (results.next()) {
      String[] row = new String[types.length()];
      for (int i = 0; i < row.length; i++) {
        row[i] = cell(types.charAt(i), results.getObject(i + 1));
      }
      rows.add(row);
    }
    if (query.header().contains("rowsort")) {
      rows.sort(Arrays::compare);
    }
    List<String> values = new ArrayList<>(rows.stream().flatMap(Arrays::stream).toList());
    if (query.header().contains("valuesort")) {
      Collections.sort(values);
    }
    boolean hashed = query.expected().stream().anyMatch(line -> line.contains(" hashing to "));
    return hashed ? List.of(values.size() + " values hashing to " + md5(values)) : values;
  }

  private static String cell(char type, Object value) {
    if (value == null) {
      return "NULL";
    }
    Object plain = value instanceof Boolean truth ? (Object) (truth ? 1 : 0) : value;
    if (type == 'T') {
      return plain.equals("") ? "(empty)" : plain.toString();
    }
    // SQLite reads text that is no number as 0.
    Number number = plain instanceof Number given ? given : BigDecimal.ZERO;
    return type == 'I'
        ? Long.toString(number.longValue())
        : String.format(Locale.ROOT, "%.3f", number.doubleValue() + 0.0);
  }

  private static String md5(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
