package io.rangefold.runtime.function;

import static java.util.Objects.requireNonNullElse;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One replacement field of {@code printf} or {@code format}.
 *
 * @param before the text between it and the one before
 * @param argument the place of its value from 0, or {@link #NONE} if there is only that text
 * @param flags any of {@code + space # 0}, and {@code , _} for groups of digits
 * @param align one of {@code < > ^}, or 0 for the default
 * @param conversion such as {@code d} or {@code f}, or 0 to follow the value's type
 * @param isC whether it is one of {@code printf}
 */
record Placeholder(
    String before,
    int argument,
    String flags,
    String fill,
    char align,
    Size width,
    Size precision,
    char conversion,
    boolean isC) {
  static final int NONE = -1;

  private static final Pattern PERCENT =
      Pattern.compile(
          """
          %(?<escaped>%)|%(?:(?:(?<place>[1-9]\\d{0,3})\\$)?(?<flags>[-+\\ \\#0,_]*+)
          (?<width>\\*|\\d{1,8})?(?:\\.(?<precision>\\*|\\d{0,8}))?(?:hh?|ll?|[Ljzt])?
          (?<conversion>[diuoxXbBcsfFeEgGaA]))?""",
          Pattern.COMMENTS);

  private static final Pattern BRACES =
      Pattern.compile(
          """
          (?<escaped>[{}])\\k<escaped>|\\{(?<place>\\d{1,4})?
          (?::(?:(?<fill>[^{}])?(?<align>[<>^]))?(?<flags>[-+\\ ]?\\#?0?)(?<width>\\d{1,8})?
          (?<groups>[,_])?(?:\\.(?<precision>\\d{1,8}))?(?<conversion>[doxXbBcsfFeEgGaA])?)?}
          |[{}]""",
          Pattern.COMMENTS);

  /** A width or a precision: a number or {@link #NONE}, or the place of an argument that has it. */
  record Size(int value, boolean isArgument) {
    static final Size UNSET = new Size(NONE, false);
  }

  /** The placeholders of a format, in C's syntax or else in Python's. */
  static List<Placeholder> parse(String format, boolean isC) {
    Templates.checkLength(format);
    List<Placeholder> placeholders = new ArrayList<>();
    PrimitiveIterator.OfInt places = IntStream.iterate(0, place -> place + 1).iterator();
    Matcher match = (isC ? PERCENT : BRACES).matcher(format);
    int copied = 0;
    for (; match.find(); copied = match.end()) {
      String before = format.substring(copied, match.start());
      if (match.group().length() == 1) {
        throw new RangefoldException(
            ErrorCode.INVALID_ARGUMENT,
            "The %s at position %d of the format '%s' begins no placeholder; double it to print it"
                .formatted(match.group(), match.end(), format));
      }
      String escaped = match.group("escaped");
      placeholders.add(escaped == null ? of(before, match, places, isC) : text(before + escaped));
    }
    placeholders.add(text(format.substring(copied)));
    return placeholders;
  }

  boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }

  private static Placeholder text(String text) {
    return new Placeholder(text, NONE, "", "", '\0', Size.UNSET, Size.UNSET, '\0', false);
  }

  private static Placeholder of(
      String before, Matcher match, PrimitiveIterator.OfInt places, boolean isC) {
    Size width = size(match.group("width"), places);
    Size precision = size(match.group("precision"), places);
    String place = match.group("place");
    int argument = place == null ? places.nextInt() : Integer.parseInt(place) - (isC ? 1 : 0);
    String flags = requireNonNullElse(match.group("flags"), "");
    char conversion = letter(match.group("conversion"));
    if (isC) {
      char align = flags.contains("-") ? '<' : '\0';
      return new Placeholder(
          before, argument, flags, " ", align, width, precision, conversion, true);
    }
    return new Placeholder(
        before,
        argument,
        flags + requireNonNullElse(match.group("groups"), ""),
        requireNonNullElse(match.group("fill"), " "),
        letter(match.group("align")),
        width,
        precision,
        conversion,
        false);
  }

  private static Size size(@Nullable String written, PrimitiveIterator.OfInt places) {
    if (written == null) {
      return Size.UNSET;
    }
    return written.equals("*")
        ? new Size(places.nextInt(), true)
        : new Size(Integer.parseInt("0" + written), false);
  }

  private static char letter(@Nullable String written) {
    return written == null ? '\0' : written.charAt(0);
  }
}
