package io.rangefold.engine.file;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A path as a place to start, and what the names below it must match at each level. A file has no
 * levels, and a folder has the one level {@code **}.
 */
final class PathPattern {
  private static final Pattern WILDCARD = Pattern.compile("[*?]|\\[.+]|\\{.*,.*}");
  private static final String ANY_DEPTH = "**";

  /**
   * Where Spark and Hadoop keep the output of unfinished tasks, and how they mark a finished job.
   */
  private static final Set<String> JOB_FILES = Set.of("_temporary", "_SUCCESS");

  private final String text;
  private final Path start;
  private final boolean isFolder;
  private final List<String> levels = new ArrayList<>();
  private final Map<String, PathMatcher> matchers = new HashMap<>();

  /** A file or folder with the very name given is meant, even if the name has wildcards. */
  PathPattern(String text, Path real) {
    this.text = text;
    Path path = FileAccess.path(text);
    Path plain = path;
    isFolder = Files.isDirectory(real);
    if (isFolder) {
      levels.add(ANY_DEPTH);
    } else if (!Files.exists(real)) {
      plain = path.isAbsolute() ? path.getRoot() : Path.of("");
      for (Path name : path) {
        if (levels.isEmpty() && !WILDCARD.matcher(name.toString()).find()) {
          plain = plain.resolve(name);
        } else {
          levels.add(name.toString());
        }
      }
    }
    start = plain;
  }

  Path start() {
    return start;
  }

  boolean isFolder() {
    return isFolder;
  }

  int levels() {
    return levels.size();
  }

  boolean isAnyDepth(int level) {
    return levels.get(level).equals(ANY_DEPTH);
  }

  /** The only name that a level matches, or null if it has wildcards. */
  @Nullable String literal(int level) {
    return WILDCARD.matcher(levels.get(level)).find() ? null : levels.get(level);
  }

  /** A wildcard passes over hidden names. A key may begin with an underscore, as in Spark. */
  boolean matches(int level, String name, Path entry) {
    String wanted = levels.get(level);
    if ((name.startsWith(".") || JOB_FILES.contains(name)) && wanted.charAt(0) != name.charAt(0)) {
      return false;
    } else if (wanted.equals(ANY_DEPTH)) {
      return !isFolder || !name.startsWith("_") || name.contains("=");
    }
    return wanted.equals("*")
        || wanted.equals(name)
        || matchers.computeIfAbsent(wanted, this::matcher).matches(entry);
  }

  RangefoldException noMatch() {
    return new RangefoldException(
        ErrorCode.FILE_NOT_FOUND,
        isFolder
            ? "The folder '%s' has no file with the ending of its format. A glob takes any name"
                .formatted(text)
            : "No file matches '" + text + "'");
  }

  @Override
  public String toString() {
    return text;
  }

  private PathMatcher matcher(String glob) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (PatternSyntaxException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "'" + text + "' is not a valid pattern of file names");
    }
  }
}
