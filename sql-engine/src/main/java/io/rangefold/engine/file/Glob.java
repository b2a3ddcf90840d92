package io.rangefold.engine.file;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Finds the files that a path with wildcards means. Each folder is checked before it is listed and
 * each match before it is looked at, so that a link cannot lead the search outside the grant.
 */
final class Glob {
  private static final Pattern WILDCARD = Pattern.compile("[*?]|\\[.+]|\\{.*,.*}");
  private static final String ANY_DEPTH = "**";

  private final FileAccess access;
  private final Cancellation cancellation;
  private final Path pattern;
  private final Map<String, InputFile> found = new TreeMap<>();
  private final Set<Visit> visited = new HashSet<>();

  private record Visit(Path real, int index) {}

  private Glob(FileAccess access, Cancellation cancellation, Path pattern) {
    this.access = access;
    this.cancellation = cancellation;
    this.pattern = pattern;
  }

  /**
   * At least one file, in the order of their names. A file with the very name given comes alone.
   */
  static List<InputFile> find(FileAccess access, Cancellation cancellation, String text) {
    Path path = FileAccess.path(text);
    Path real = access.check(path);
    if (!WILDCARD.matcher(text).find() || Files.exists(real)) {
      return List.of(InputFile.of(text, real));
    }
    Glob glob = new Glob(access, cancellation, path);
    glob.visit(path.isAbsolute() ? path.getRoot() : Path.of(""), 0);
    if (glob.found.isEmpty()) {
      throw new RangefoldException(ErrorCode.FILE_NOT_FOUND, "No file matches '" + text + "'");
    }
    return List.copyOf(glob.found.values());
  }

  /** Matches the pattern's names from {@code index} on, below a path that matches those before. */
  private void visit(Path path, int index) {
    cancellation.check();
    if (index == pattern.getNameCount()) {
      Path real = access.check(path);
      if (Files.isRegularFile(real)) {
        found.put(path.toString(), InputFile.of(path.toString(), real));
      }
      return;
    }
    String name = pattern.getName(index).toString();
    if (!WILDCARD.matcher(name).find()) {
      visit(path.resolve(name), index + 1);
      return;
    }
    Path folder = access.check(path);
    if (Files.isDirectory(folder) && visited.add(new Visit(folder, index))) {
      expand(path, folder, name, index);
    }
  }

  /** As in a shell, a wildcard passes over hidden files, and {@code **} follows no link. */
  private void expand(Path path, Path folder, String name, int index) {
    boolean anyDepth = name.equals(ANY_DEPTH);
    boolean last = index == pattern.getNameCount() - 1;
    PathMatcher matcher = matcher(name);
    for (Path child : list(folder)) {
      if (child.toString().startsWith(".") && !name.startsWith(".")) {
        continue;
      }
      if (anyDepth && Files.isDirectory(folder.resolve(child), LinkOption.NOFOLLOW_LINKS)) {
        visit(path.resolve(child), index);
      } else if (anyDepth ? last : child.toString().equals(name) || matcher.matches(child)) {
        visit(path.resolve(child), index + 1);
      }
    }
    if (anyDepth && !last) {
      visit(path, index + 1);
    }
  }

  private PathMatcher matcher(String name) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + name);
    } catch (PatternSyntaxException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "'" + pattern + "' is not a valid pattern of file names");
    }
  }

  private List<Path> list(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children.map(Path::getFileName).sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw new RangefoldException(
          ErrorCode.IO, "Cannot list '%s' in search of '%s'".formatted(folder, pattern), e);
    }
  }
}
