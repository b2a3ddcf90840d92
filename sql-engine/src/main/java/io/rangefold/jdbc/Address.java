package io.rangefold.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.rangefold.engine.session.Settings;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * What a URL and its properties ask for.
 *
 * @param database the name of a shared database, or empty for a private one
 */
record Address(String database, Settings settings) {
  static final String PREFIX = "jdbc:rangefold:";
  private static final Pattern FILE_NAME = Pattern.compile(".*([/\\\\].*|\\.(db|duckdb|sqlite))");

  /** A key in the URL overrides the same key in the properties. */
  static Address parse(String url, Properties properties) {
    if (!url.startsWith(PREFIX)) {
      throw malformed(url);
    }
    String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
    // Taken as a name, "db;threads=2" would silently lose its settings.
    if (parts[0].contains("=")) {
      throw malformed(url);
    }
    Map<String, String> settings = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> settings.put(key, properties.getProperty(key)));
    properties.forEach((key, value) -> settings.put(key.toString(), value.toString()));
    for (String pair :
        Splitter.on('&').omitEmptyStrings().split(parts.length > 1 ? parts[1] : "")) {
      String[] keyAndValue = pair.split("=", 2);
      if (keyAndValue.length < 2) {
        throw malformed(url);
      }
      settings.put(keyAndValue[0], decode(keyAndValue[1]));
    }
    return new Address(database(parts[0]), Settings.of(settings));
  }

  /**
   * Someone who gives a file's name, as other engines take, would lose the data without warning.
   */
  private static String database(String name) {
    if (FILE_NAME.matcher(name).matches()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "A database lives in memory, and cannot be the file '"
              + name
              + "'; save its tables with COPY");
    }
    return name.equals(":memory:") ? "" : name;
  }

  /** Decodes percent escapes. A plus sign is itself, as in {@code time_zone=+02:00}. */
  private static String decode(String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "In a URL, write the % of '" + value + "' as %25", e);
    }
  }

  private static RangefoldException malformed(String url) {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT,
        "The URL '" + url + "' is not of the form " + PREFIX + "[name][?key=value&...]");
  }
}
