package io.rangefold.engine.file;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The {@code files} setting: the folders in which a connection's SQL may read and write.
 *
 * <p>A path is judged by where it really leads, once {@code ..} and symbolic links are followed. A
 * refusal reads the same whether or not the file exists.
 */
public record FileAccess(List<Path> folders) {
  /** The default. */
  public static final FileAccess NONE = new FileAccess(List.of());

  public FileAccess {
    folders = List.copyOf(folders);
  }

  /** Whatever the user who runs this JVM may touch. */
  public static FileAccess everything() {
    List<Path> roots = new ArrayList<>();
    FileSystems.getDefault().getRootDirectories().forEach(roots::add);
    return new FileAccess(roots);
  }

  /** Reads {@code DIR[,DIR]}. Relative folders start from the working directory. */
  public static FileAccess parse(String setting) {
    return new FileAccess(
        Arrays.stream(setting.split(","))
            .map(String::strip)
            .filter(folder -> !folder.isEmpty())
            .map(folder -> path(folder).toAbsolutePath())
            .toList());
  }

  /** Where a path really leads, whether or not a file is there, if that is in a granted folder. */
  Path check(Path path) {
    return follow(path).filter(this::isGranted).orElseThrow(() -> refusal(path));
  }

  static Path path(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "'%s' is not a file name: %s".formatted(text, e.getReason()));
    }
  }

  private boolean isGranted(Path real) {
    return folders.stream().flatMap(folder -> follow(folder).stream()).anyMatch(real::startsWith);
  }

  /** Resolves one name at a time, so that the names at the end need not exist. */
  private static Optional<Path> follow(Path path) {
    Path absolute = path.toAbsolutePath();
    Path real = absolute.getRoot();
    try {
      for (Path name : absolute) {
        real = real.resolve(name).normalize();
        if (Files.exists(real, LinkOption.NOFOLLOW_LINKS)) {
          real = real.toRealPath();
        }
      }
      return Optional.ofNullable(real);
    } catch (IOException brokenLink) {
      return Optional.empty();
    }
  }

  private RangefoldException refusal(Path path) {
    String cause =
        folders.isEmpty()
            ? "this connection may not touch any file"
            : "it does not lead into a folder that the files setting lists";
    return new RangefoldException(
        ErrorCode.ACCESS_DENIED,
        ("Access to '%s' is refused: %s. Grant its folder when you connect, with the files"
                + " setting, as in jdbc:rangefold:?files=DIR[,DIR]")
            .formatted(path, cause));
  }
}
