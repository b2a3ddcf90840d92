package io.rangefold.engine.file;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A file that is written under a hidden name, and takes its own only once it is whole. */
final class OutputFile implements AutoCloseable {
  /** How the name of an unfinished file or folder begins. */
  static final String HIDDEN = ".rangefold-";

  private static final int BUFFER_BYTES = 1 << 16;

  private static final FileAttribute<?> PRIVATE =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private final String name;
  private final Path target;
  private final Path temporary;

  /** Those of the file that is replaced, if there is one and it has owners. */
  private final @Nullable PosixFileAttributes old;

  private final FileChannel channel;
  private final OutputStream out;

  interface Opener {
    BatchWriter open(OutputStream out) throws IOException;
  }

  interface Work<T> {
    T run() throws IOException;
  }

  interface Step {
    void run() throws IOException;
  }

  private OutputFile(String name, Path target, Path temporary, @Nullable PosixFileAttributes old)
      throws IOException {
    this.name = name;
    this.target = target;
    this.temporary = temporary;
    this.old = old;
    channel =
        FileChannel.open(
            temporary,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            old == null ? new FileAttribute<?>[0] : new FileAttribute<?>[] {PRIVATE});
    out =
        new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES) {
          /** The channel stays open, to be forced to the disk. */
          @Override
          public void close() throws IOException {
            flush();
          }
        };
  }

  static OutputFile replacing(FileAccess access, String name) {
    Path target = access.check(FileAccess.path(name));
    return attempt(
        name,
        () -> {
          PosixFileAttributes old = attributesOf(target);
          Path temporary = access.check(target.resolveSibling(HIDDEN + UUID.randomUUID()));
          return new OutputFile(name, target, temporary, old);
        });
  }

  /** A file in a {@link StagedFolder}, which hides, moves and removes it. */
  static OutputFile staged(String name, Path path) {
    return attempt(name, () -> new OutputFile(name, path, path, null));
  }

  /** Does some work, and gives whatever goes wrong a file's name. */
  static <T> T attempt(String name, Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw explain(name, e);
    } catch (RangefoldException e) {
      throw e.code().isDataError() ? failure(name, e.code(), e.getMessage(), e) : e;
    }
  }

  /** As {@link #attempt}, for work without a result. */
  static void perform(String name, Step step) {
    attempt(
        name,
        () -> {
          step.run();
          return step;
        });
  }

  BatchWriter start(Opener opener) {
    return attempt(name, () -> opener.open(out));
  }

  void write(Step step) {
    perform(name, step);
  }

  void commit() {
    write(
        () -> {
          out.flush();
          if (temporary.equals(target)) {
            channel.close();
          } else {
            channel.force(false);
            channel.close();
            inherit(temporary, old);
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
          }
        });
  }

  Path path() {
    return target;
  }

  @Override
  public void close() {
    write(
        () -> {
          try (channel) {
            if (!temporary.equals(target)) {
              Files.deleteIfExists(temporary);
            }
          }
        });
  }

  /**
   * Gives the file the group, mode and owner of the old one, as far as this user may. The mode is
   * set only now, because creating a file with it would subtract the umask.
   */
  static void inherit(Path file, @Nullable PosixFileAttributes from) throws IOException {
    if (from == null) {
      return;
    }
    PosixFileAttributeView view =
        Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    String mode = PosixFilePermissions.toString(from.permissions());
    if (!succeeds(() -> view.setGroup(from.group()))) {
      // Another group gets no more than everyone has.
      mode = mode.substring(0, 3) + mode.substring(6).repeat(2);
    }
    Set<PosixFilePermission> permissions = PosixFilePermissions.fromString(mode);
    succeeds(() -> view.setPermissions(permissions));
    succeeds(() -> view.setOwner(from.owner()));
  }

  /**
   * Only root may give a file away, and some file systems fix all owners and modes when mounted.
   */
  private static boolean succeeds(Step change) throws IOException {
    try {
      change.run();
      return true;
    } catch (FileSystemException refused) {
      return false;
    }
  }

  static @Nullable PosixFileAttributes attributesOf(Path old) throws IOException {
    if (!Files.exists(old)) {
      return null;
    } else if (!Files.isRegularFile(old)) {
      throw new IOException("it is a folder, a pipe or a device");
    } else if (!Files.isWritable(old)) {
      throw new AccessDeniedException(old.toString());
    }
    PosixFileAttributeView posix = Files.getFileAttributeView(old, PosixFileAttributeView.class);
    return posix == null ? null : posix.readAttributes();
  }

  private static RangefoldException explain(String name, IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      return failure(name, ErrorCode.CANCELLED, "the statement was cancelled", cause);
    } else if (cause instanceof NoSuchFileException) {
      return failure(name, ErrorCode.FILE_NOT_FOUND, "its folder does not exist", cause);
    } else if (cause instanceof FileAlreadyExistsException) {
      return failure(
          name, ErrorCode.FILE_EXISTS, "the name of '" + cause.getMessage() + "' is taken", cause);
    } else if (cause instanceof AccessDeniedException) {
      return failure(name, ErrorCode.IO, "the system denies permission", cause);
    }
    return failure(name, ErrorCode.IO, cause.getMessage(), cause);
  }

  private static RangefoldException failure(
      String name, ErrorCode code, @Nullable String problem, Exception cause) {
    return new RangefoldException(code, "Cannot write '" + name + "': " + problem, cause);
  }
}
