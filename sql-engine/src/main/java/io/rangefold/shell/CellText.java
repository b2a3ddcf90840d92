package io.rangefold.shell;

import java.util.stream.Collectors;
import org.jline.utils.WCWidth;

/** Text as a terminal shows it. */
final class CellText {
  private CellText() {}

  /** Spells out control characters, which would break a line or command the terminal. */
  static String visible(String text) {
    if (isPrintableAscii(text)) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default -> shown.append(Character.isISOControl(c) ? "\\x%02X".formatted((int) c) : c);
      }
    }
    return shown.toString();
  }

  /** As {@link #visible}, but line breaks stay. */
  static String visibleLines(String text) {
    return text.lines().map(CellText::visible).collect(Collectors.joining("\n"));
  }

  /** The columns that visible text takes: two for an ideograph, none for a combining accent. */
  static int width(String text) {
    return isPrintableAscii(text) ? text.length() : text.codePoints().map(WCWidth::wcwidth).sum();
  }

  /** Cuts visible text to a width, marking the cut. */
  static String shorten(String text, int maxWidth) {
    if (width(text) <= maxWidth) {
      return text;
    }
    int end = 0;
    for (int used = WCWidth.wcwidth(text.codePointAt(0));
        used < maxWidth;
        used += WCWidth.wcwidth(text.codePointAt(end))) {
      end = text.offsetByCodePoints(end, 1);
    }
    return text.substring(0, end) + "…";
  }

  private static boolean isPrintableAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }
}
