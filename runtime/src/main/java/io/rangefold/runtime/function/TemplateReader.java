package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.function.DateElement.ExactSpacing;
import io.rangefold.runtime.function.DateElement.Fixed;
import io.rangefold.runtime.function.DateElement.Name;
import io.rangefold.runtime.function.DateElement.ZonePart;
import io.rangefold.runtime.value.Scanner;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Timestamps;
import java.util.Arrays;

/**
 * Reads the fields of a text by a {@link DateTemplate}, as leniently as PostgreSQL does: any
 * separator stands for any other, a text may end early, and what follows the last pattern is
 * ignored. It serves one thread.
 */
public final class TemplateReader {
  private static final int MAX_DIGITS = 10;
  private static final boolean[] SEPARATORS = new boolean[0x7F];

  static {
    for (int character = 0; character < SEPARATORS.length; character++) {
      SEPARATORS[character] = !Character.isLetterOrDigit(character);
    }
  }

  private final String source;
  private final DateElement[] elements;

  /** For each element, whether a number there must have exactly its width. */
  private final boolean[] fixedWidth;

  private final Scanner in = new Scanner();
  private final TemplateFields fields = new TemplateFields();
  private int first;
  private boolean exact;

  /**
   * How many more characters have been skipped since the last field than the template asked for.
   */
  private int surplus;

  public TemplateReader(String template) {
    source = template;
    elements = DateTemplate.parse(template).toArray(DateElement[]::new);
    fixedWidth = new boolean[elements.length];
    for (int i = 0; i < elements.length; i++) {
      fixedWidth[i] = !endsAtSeparator(i);
    }
  }

  /** Whether the template has FF7, FF8 or FF9. */
  public boolean hasNanos() {
    return Arrays.stream(elements).anyMatch(DateElement::hasNanos);
  }

  /** The fields of a text, which hold until the next is read. */
  TemplateFields read(Text text) {
    in.reset(text.bytes(), text.start(), text.end());
    first = text.start();
    in.moveTo(first);
    fields.clear();
    exact = elements.length > 0 && elements[0] instanceof ExactSpacing;
    surplus = 0;
    skipSpaces();
    for (int i = 0; i < elements.length && !in.atEnd(); i++) {
      if (!read(i)) {
        throw new RangefoldException(
            ErrorCode.INVALID_DATETIME,
            "%s does not match the format '%s', or has fields that contradict one another"
                .formatted(TextParser.quote(text.bytes(), text.start(), text.end()), source));
      }
    }
    return fields;
  }

  private boolean read(int index) {
    DateElement element = elements[index];
    if (element instanceof Fixed fixed) {
      skip(fixed);
      return true;
    } else if (element instanceof ExactSpacing) {
      exact = true;
      return true;
    }
    skipSpaces();
    boolean read;
    if (element instanceof Digits digits) {
      read = readDigits(digits, fixedWidth[index]);
    } else if (element instanceof Name name) {
      int value = name.read(in);
      read = value >= 0 && fields.set(name.field(), value);
    } else {
      read = readZone((ZonePart) element, fixedWidth[index]);
    }
    surplus = 0;
    skipSpaces();
    return read;
  }

  private void skipSpaces() {
    if (!exact && in.peek() <= ' ') {
      int start = in.position();
      in.skipSpaces();
      surplus += in.position() - start;
    }
  }

  /** Text in the template is never compared with the input: it passes over a character. */
  private void skip(Fixed fixed) {
    if (exact) {
      Templates.skipCharacter(in);
    } else if (!fixed.quoted() && isSeparator(fixed.text().charAt(0))) {
      if (isSeparator(in.peek())) {
        Templates.skipCharacter(in);
      } else {
        surplus--;
      }
    } else if (surplus > 0) {
      surplus--;
    } else {
      Templates.skipCharacter(in);
    }
  }

  private static boolean isSeparator(int character) {
    return character >= 0 && character < SEPARATORS.length && SEPARATORS[character];
  }

  /** Whether a number is followed by something other than digits, and so may have any length. */
  private boolean endsAtSeparator(int index) {
    if (index + 1 == elements.length
        || (elements[index] instanceof Digits own
            && (!own.padded() || own.suffix() != Suffix.NONE))) {
      return true;
    }
    DateElement next = elements[index + 1];
    if (next instanceof ZonePart part) {
      return part.kind() != ZonePart.Kind.OFFSET_MINUTES;
    }
    return next instanceof Fixed fixed
        ? !Character.isDigit(fixed.text().charAt(0))
        : !(next instanceof Digits);
  }

  private boolean readDigits(Digits digits, boolean fixed) {
    DateField field = digits.field();
    in.skipSpaces();
    int start = in.position();
    long value = field == DateField.GROUPED_YEAR ? groupedNumber() : number(digits.width(), fixed);
    int length = in.position() - start;
    if (digits.suffix() != Suffix.NONE) {
      for (int i = 0; i < 2 && !in.atEnd(); i++) {
        Templates.skipCharacter(in);
      }
    }
    return value != TemplateFields.ABSENT && fields.setNumber(digits, value, length);
  }

  private long number(int width, boolean fixed) {
    int start = in.position();
    boolean negative = in.negative();
    long value = in.number(fixed ? width - (in.position() - start) : MAX_DIGITS + 1);
    if (value > Integer.MAX_VALUE) {
      throw Timestamps.outOfRange();
    }
    boolean complete = value >= 0 && (!fixed || in.position() - start == width);
    return !complete ? TemplateFields.ABSENT : negative ? -value : value;
  }

  private long groupedNumber() {
    long thousands = number(0, false);
    long rest = thousands != TemplateFields.ABSENT && in.accept(',') ? in.number(3) : -1;
    return rest < 0 ? TemplateFields.ABSENT : 1_000 * thousands + rest;
  }

  private boolean readZone(ZonePart part, boolean fixed) {
    if (part.kind() == ZonePart.Kind.OFFSET_MINUTES) {
      in.skipSpaces();
      return fields.setOffsetMinutes(number(2, fixed));
    }
    // A minus that was taken for a separator, where the template has none to spare, is the sign.
    if (surplus > 0 || part.kind() != ZonePart.Kind.OFFSET_HOURS) {
      returnSign();
    }
    if (part.kind() == ZonePart.Kind.OFFSET_HOURS) {
      boolean behind = in.negative();
      in.skipSpaces();
      return fields.setOffsetHours(behind, number(2, fixed));
    }
    return fields.setOffset(
        in.accept("utc") || in.accept("gmt") || in.accept("z") ? 0 : in.offset());
  }

  private void returnSign() {
    int position = in.position();
    if (position > first && Character.isDigit(in.peek())) {
      in.moveTo(position - 1);
      if (in.peek() != '-' && in.peek() != '+') {
        in.moveTo(position);
      }
    }
  }
}
