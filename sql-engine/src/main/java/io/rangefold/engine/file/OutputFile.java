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

  interface Step {
    void run() throws IOException;
  }

  OutputFile(FileAccess access, String name) {
    this.name = name;
    this.target = access.check(FileAccess.path(name));
    try {
      old = attributesOf(target);
      temporary = access.check(target.resolveSibling(".rangefold-" + UUID.randomUUID()));
      channel =
          FileChannel.open(
              temporary,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              old == null ? new FileAttribute<?>[0] : new FileAttribute<?>[] {PRIVATE});
    } catch (IOException e) {
      throw explain(e);
    }
    out =
        new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES) {
          /** The channel stays open, to be forced to the disk. */
          @Override
          public void close() throws IOException {
            flush();
          }
        };
  }

  BatchWriter start(Opener opener) {
    try {
      return opener.open(out);
    } catch (IOException e) {
      throw explain(e);
    } catch (RangefoldException e) {
      throw named(e);
    }
  }

  /** Runs a step, and gives whatever goes wrong this file's name. */
  void write(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      throw explain(e);
    } catch (RangefoldException e) {
      throw named(e);
    }
  }

  void commit() {
    write(
        () -> {
          out.flush();
          channel.force(false);
          channel.close();
          if (old != null) {
            inherit(old);
          }
          Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        });
  }

  @Override
  public void close() {
    write(
        () -> {
          try (channel) {
            Files.deleteIfExists(temporary);
          }
        });
  }

  /**
   * Gives the file the group, mode and owner of the old one, as far as this user may. The mode is
   * set only now, because creating a file with it would subtract the umask.
   */
  private void inherit(PosixFileAttributes from) throws IOException {
    PosixFileAttributeView view =
        Files.getFileAttributeView(
            temporary, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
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

  private static @Nullable PosixFileAttributes attributesOf(Path old) throws IOException {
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

  private RangefoldException named(RangefoldException cause) {
    return cause.code().isDataError() ? failure(cause.code(), cause.getMessage(), cause) : cause;
  }

  private RangefoldException explain(IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      return failure(ErrorCode.CANCELLED, "the statement was cancelled", cause);
    } else if (cause instanceof NoSuchFileException) {
      return failure(ErrorCode.FILE_NOT_FOUND, "its folder does not exist", cause);
    } else if (cause instanceof AccessDeniedException) {
      return failure(ErrorCode.IO, "the system denies permission", cause);
    }
    return failure(ErrorCode.IO, cause.getMessage(), cause);
  }

  private RangefoldException failure(ErrorCode code, @Nullable String problem, Exception cause) {
    return new RangefoldException(code, "Cannot write '" + name + "': " + problem, cause);
  }
}
