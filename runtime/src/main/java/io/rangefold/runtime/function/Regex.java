package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression on one thread. The JDK matches it against a view of the text that checks for
 * cancellation, and that decodes nothing where the text is ASCII.
 */
public final class Regex {
  private static final int READS_PER_CHECK = 1 << 14;
  private static final int LONG_PATTERN = 1 << 10;

  /** A pattern that has served so many texts repays the study of how it begins. */
  private static final int STUDIED_AFTER = 1 << 10;

  private final Matcher matcher;
  private final boolean global;
  private final Subject subject = new Subject();
  private final Query query;
  private final Text piece;
  private @Nullable RegexStarts starts;
  private long texts;
  private boolean begun;

  /**
   * Compiles a pattern.
   *
   * @param flags the letters {@code c} and {@code i} for case, {@code m} or {@code n} for lines,
   *     {@code s} for none, and {@code g} for every match
   */
  Regex(String pattern, String flags, Query query) {
    this.query = query;
    piece = new Text(query);
    if (!flags.matches("[cigmns]*")) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "Unknown regular expression flags '" + flags + "'");
    }
    global = flags.contains("g");
    boolean lines =
        Math.max(flags.lastIndexOf('m'), flags.lastIndexOf('n')) > flags.lastIndexOf('s');
    int options = Pattern.UNIX_LINES | (lines ? Pattern.MULTILINE : Pattern.DOTALL);
    if (flags.lastIndexOf('i') > flags.lastIndexOf('c')) {
      options |= Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    }
    try {
      // The JDK studies a leading literal in quadratic time, which nothing can cancel.
      String lead = pattern.length() > LONG_PATTERN ? "(?:)" : "";
      matcher = Pattern.compile(lead + RegexSyntax.fromPosix(pattern, lines), options).matcher("");
    } catch (PatternSyntaxException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "Invalid regular expression '" + pattern + "': " + e.getDescription(),
          e);
    }
  }

  /** Begins on a text, which must not change while it is matched. */
  Regex on(Text text) {
    if (++texts == STUDIED_AFTER) {
      starts = RegexStarts.of(matcher.pattern());
    }
    matcher.reset(subject.on(text));
    begun = false;
    return this;
  }

  /** The JDK finds empty matches even between the halves of a surrogate pair. */
  boolean find() {
    boolean found = match(false);
    while (found && subject.splitsCharacter(matcher.start())) {
      found = match(false);
    }
    return found;
  }

  boolean matchesWhole() {
    return match(true);
  }

  boolean hasGroups() {
    return matcher.groupCount() > 0;
  }

  /** Appends a group of the last match, which is empty if it took no part. */
  Text appendGroup(long group, Text out) {
    int start = start(group);
    return start < 0 ? out : subject.append(start, matcher.end((int) group), out);
  }

  /** A group of the last match as a {@link #piece}, or null if it took no part. */
  @Nullable Text group(long group) {
    int start = start(group);
    return start < 0 ? null : piece(start, matcher.end((int) group));
  }

  /** Where the last match begins. Places are counted as in a Java string. */
  int start() {
    return matcher.start();
  }

  int end() {
    return matcher.end();
  }

  int length() {
    return subject.length();
  }

  /** The text between two places, which is valid until the next piece is taken. */
  Text piece(int start, int end) {
    return subject.append(start, end, piece.clear());
  }

  private int start(long group) {
    if (group < 0 || group > matcher.groupCount()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The regular expression has no group " + group);
    }
    return matcher.start((int) group);
  }

  Text replace(Text replacement, Text out) {
    int copied = 0;
    for (boolean more = find(); more; more = global && find()) {
      expand(replacement, subject.append(copied, matcher.start(), out));
      copied = matcher.end();
    }
    return subject.append(copied, subject.length(), out);
  }

  /** Appends a replacement, in which {@code \1} is a group and {@code \&} the whole match. */
  private void expand(Text replacement, Text out) {
    byte[] bytes = replacement.bytes();
    for (int at = replacement.start(); at < replacement.end(); at++) {
      int next = bytes[at] == '\\' && at + 1 < replacement.end() ? bytes[at + 1] : 0;
      if (next == '&' || (next >= '0' && next <= '9')) {
        appendGroup(next == '&' ? 0 : next - '0', out);
        at++;
      } else {
        out.appendByte(bytes[at]);
        at += next == '\\' ? 1 : 0;
      }
    }
  }

  private boolean match(boolean whole) {
    try {
      if (whole) {
        return matcher.matches();
      }
      int skipped = begun || starts == null ? 0 : subject.skippable(starts);
      begun = true;
      return skipped > 0 ? matcher.find(skipped) : matcher.find();
    } catch (StackOverflowError e) {
      // The JDK recurses for each repetition of a group, and keeps no state that this could damage.
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "A group of the regular expression repeats too often for the stack;"
              + " use a character class such as [ab]*, or a possessive repetition such as (a|b)*+");
    }
  }

  private final class Subject implements CharSequence {
    private byte[] ascii = {};
    private int offset;
    private int length;
    private @Nullable String decoded;
    private int reads;

    Subject on(Text text) {
      ascii = text.bytes();
      offset = text.start();
      decoded = CodePoints.isAscii(text) ? null : text.toString();
      length = decoded == null ? text.length() : decoded.length();
      return this;
    }

    boolean splitsCharacter(int index) {
      return decoded != null && index < length && Character.isLowSurrogate(decoded.charAt(index));
    }

    int skippable(RegexStarts possible) {
      return decoded == null ? possible.first(ascii, offset, offset + length) - offset : 0;
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public char charAt(int index) {
      if ((++reads & (READS_PER_CHECK - 1)) == 0) {
        query.checkCancelled();
      }
      return decoded == null ? (char) ascii[offset + index] : decoded.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return append(start, end, new Text()).toString();
    }

    @Override
    public String toString() {
      return append(0, length, new Text()).toString();
    }

    Text append(int start, int end, Text out) {
      return decoded == null
          ? out.append(ascii, offset + start, offset + end)
          : out.append(decoded.substring(start, end));
    }
  }
}
