package io.rangefold.runtime.error;

import java.util.Collection;
import java.util.Locale;

/** Finds what a misspelt name was probably meant to be. */
public final class NearMatch {
  private NearMatch() {}

  /** The end of a message, such as {@code ; did you mean "price"?}, or nothing if none is near. */
  public static String hint(String name, Collection<String> known) {
    String written = name.toLowerCase(Locale.ROOT);
    int least = Math.min(3, 1 + written.length() / 4) + 1;
    String hint = "";
    for (String candidate : known) {
      if (Math.abs(candidate.length() - written.length()) < least) {
        int distance = distance(written, candidate.toLowerCase(Locale.ROOT));
        if (distance < least && distance < written.length()) {
          least = distance;
          hint = "; did you mean \"" + candidate + "\"?";
        }
      }
    }
    return hint;
  }

  /** The fewest insertions, deletions, changes and swaps of neighbours that turn one into other. */
  private static int distance(String one, String other) {
    int[][] edits = new int[one.length() + 1][other.length() + 1];
    for (int i = 0; i <= one.length(); i++) {
      for (int j = 0; j <= other.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int change = edits[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && one.charAt(i - 1) == other.charAt(j - 2)
            && one.charAt(i - 2) == other.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[one.length()][other.length()];
  }
}
