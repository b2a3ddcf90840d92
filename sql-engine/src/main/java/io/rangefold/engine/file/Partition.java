package io.rangefold.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Conversions;
import java.net.URLDecoder;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A folder named {@code key=value}, as Hive, Spark and DuckDB name them.
 *
 * @param written the value as the name has it, with its escapes
 * @param outer the nearest such folder above this one
 */
record Partition(String key, String written, @Nullable Partition outer) {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})++");

  /** The partition that a folder's name means, or null if it is an ordinary name. */
  static @Nullable Partition parse(String name, @Nullable Partition outer) {
    int equals = name.indexOf('=');
    return equals <= 0
        ? null
        : new Partition(unescape(name.substring(0, equals)), name.substring(equals + 1), outer);
  }

  /** The name of the folder for a value's text. No other text has it, and it is one plain name. */
  static String folderName(String key, @Nullable String text) {
    String written =
        text == null ? NULL : escape(text, text.equalsIgnoreCase(NULL) || saysNull(text));
    return escape(key, key.startsWith(".")) + "=" + written;
  }

  /**
   * Another name for a partition's folder, which differs from any other value's in more than case.
   */
  static String withoutLetters(String name) {
    int value = name.indexOf('=') + 1;
    String text = unescape(name.substring(value));
    return name.substring(0, value) + HEX.withPrefix("%").formatHex(text.getBytes(UTF_8));
  }

  /** A name that is the same for the folders of one partition, however their writers escape it. */
  static String canonicalName(String name) {
    Partition partition = parse(name, null);
    return partition == null
        ? name
        : folderName(partition.key.toLowerCase(Locale.ROOT), partition.text());
  }

  /** The innermost of some folders that has a key, or null. */
  static @Nullable Partition find(@Nullable Partition innermost, String key) {
    Partition each = innermost;
    while (each != null && !each.key.equalsIgnoreCase(key)) {
      each = each.outer;
    }
    return each;
  }

  /** Whether the value is NULL in a column of any type but text. */
  boolean mayBeNull() {
    return written.equals(NULL) || saysNull(written);
  }

  /** The value's text, or null for Hive's NULL. */
  @Nullable String text() {
    return written.equals(NULL) ? null : unescape(written);
  }

  /** The boxed value, as CAST gives it. */
  @Nullable Object value(DataType type, ZoneId zone) {
    boolean missing = !type.kind().isString() && (mayBeNull() || written.isEmpty());
    return missing ? null : Conversions.convert(text(), type, zone);
  }

  private static boolean saysNull(String text) {
    return text.equalsIgnoreCase("NULL");
  }

  /** Windows drops a dot at the end of a name, so that is escaped too. */
  private static String escape(String text, boolean firstToo) {
    byte[] bytes = text.getBytes(UTF_8);
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      byte next = bytes[i];
      boolean plain =
          (next > 0 && Character.isLetterOrDigit(next))
              || "-_~".indexOf(next) >= 0
              || (next == '.' && i < bytes.length - 1);
      if (plain && !(firstToo && i == 0)) {
        escaped.append((char) next);
      } else {
        escaped.append('%').append(HEX.toHexDigits(next));
      }
    }
    return escaped.toString();
  }

  /**
   * Unlike in a URL, a plus sign stands for itself, and so does a percent sign that is no escape.
   */
  private static String unescape(String text) {
    return text.indexOf('%') < 0
        ? text
        : ESCAPES
            .matcher(text)
            .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
