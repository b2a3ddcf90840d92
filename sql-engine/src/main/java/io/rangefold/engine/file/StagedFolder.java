package io.rangefold.engine.file;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Partitions that are written in a hidden folder, and moved into their target once all are whole.
 * What they replace is moved aside, so that a failure can put it back. No link in the target is
 * followed.
 */
final class StagedFolder implements AutoCloseable {
  /** Keeps this JVM's statements from interleaving their moves. */
  private static final Object COMMITS = new Object();

  private final String name;
  private final Mode mode;
  private final FolderLayout layout;
  private final Path target;
  private final Path hidden;
  private final boolean replaces;
  private final DiskTasks syncs = new DiskTasks();
  private boolean committed;

  /** The moves so far, the latest first. */
  private final Deque<Move> moves = new ArrayDeque<>();

  /**
   * What becomes of the files that the target has. All but the first are named as their options.
   */
  enum Mode {
    NEW,
    APPEND,
    OVERWRITE_OR_IGNORE,
    OVERWRITE_PARTITIONS,
    OVERWRITE
  }

  private record Move(Path from, Path to) {}

  /** Makes the hidden folder: in the target if that exists, and else beside it. */
  StagedFolder(FileAccess access, String name, Mode mode, FolderLayout layout) {
    this.name = name;
    this.mode = mode;
    this.layout = layout;
    target = access.check(FileAccess.path(name));
    boolean exists = Files.exists(target);
    replaces = exists && mode != Mode.NEW && mode != Mode.APPEND;
    Path parent = exists ? target : access.check(Objects.requireNonNull(target.getParent()));
    hidden =
        OutputFile.attempt(
            name,
            () -> {
              checkTarget();
              if (exists && mode != Mode.OVERWRITE) {
                layout.checkFormat(target);
              }
              Path made = Files.createTempDirectory(parent, OutputFile.HIDDEN);
              Files.createDirectory(made.resolve("new"));
              return made;
            });
  }

  String name() {
    return name;
  }

  /** Creates a file, given the names of its folders and its own. It must be the first so named. */
  OutputFile create(String relative) {
    Path file = hidden.resolve("new").resolve(FileAccess.path(relative));
    String shown = FileAccess.path(name).resolve(relative).toString();
    OutputFile.attempt(shown, () -> Files.createDirectories(file.getParent()));
    return OutputFile.staged(shown, file);
  }

  /** Completes a file. One that may replace data must reach the disk before it does. */
  void finish(OutputFile file) {
    file.commit();
    if (replaces) {
      Path path = file.path();
      syncs.start(() -> sync(path));
    }
  }

  void commit(Query query) {
    attempt(() -> syncs.await(query::checkCancelled));
    query.checkCancelled();
    synchronized (COMMITS) {
      attempt(
          () -> {
            checkTarget();
            merge(hidden.resolve("new"), target, 0);
          });
      moves.clear();
      committed = true;
    }
  }

  /** If the old files cannot be put back, the hidden folder stays, with them in it. */
  @Override
  public void close() {
    syncs.close();
    attempt(
        () -> {
          for (Move move = moves.poll(); move != null; move = moves.poll()) {
            Files.move(move.to, move.from, StandardCopyOption.ATOMIC_MOVE);
          }
        });
    try (DiskTasks deletions = new DiskTasks()) {
      list(hidden).forEach(entry -> deletions.start(() -> delete(hidden.resolve(entry))));
      deletions.await(() -> {});
      Files.delete(hidden);
    } catch (IOException e) {
      throw new RangefoldException(
          ErrorCode.IO,
          "'%s' %s, but '%s' cannot be removed"
              .formatted(name, committed ? "has been written" : "is unchanged", hidden),
          e);
    }
  }

  private static void sync(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(false);
    }
  }

  private static void delete(Path tree) throws IOException {
    MoreFiles.deleteRecursively(tree, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private void attempt(OutputFile.Step step) {
    OutputFile.perform(name, step);
  }

  private void checkTarget() throws IOException {
    List<String> entries = Files.exists(target) ? list(target) : List.of();
    if (mode == Mode.NEW && entries.stream().anyMatch(entry -> !entry.startsWith("."))) {
      throw new RangefoldException(
          ErrorCode.FILE_EXISTS,
          ("The folder '%s' is not empty. Give APPEND to add to it, OVERWRITE_PARTITIONS to replace"
                  + " the partitions that are written, or OVERWRITE to replace them all")
              .formatted(name));
    }
  }

  /** A folder that exists is kept, with its permissions, and only its contents change. */
  private void merge(Path staged, Path folder, int level) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      move(staged, folder);
      return;
    }
    Set<String> others = new HashSet<>(list(folder));
    Map<String, String> spellings = new HashMap<>();
    others.forEach(entry -> spellings.put(Partition.canonicalName(entry), entry));
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(others);
    boolean hasFolders = level < layout.levels();
    Set<String> written = new HashSet<>();
    for (String entry : list(staged)) {
      String free = hasFolders && taken.contains(entry) ? Partition.withoutLetters(entry) : entry;
      String canonical = Partition.canonicalName(entry);
      String own = spellings.getOrDefault(canonical, free);
      boolean exists = others.remove(own);
      written.add(canonical);
      if (hasFolders) {
        merge(staged.resolve(entry), folder.resolve(own), level + 1);
      } else {
        replace(staged.resolve(entry), folder.resolve(own), exists);
      }
    }
    for (String entry : others) {
      keepOrRemove(folder.resolve(entry), level, written);
    }
  }

  private void keepOrRemove(Path old, int level, Set<String> written) throws IOException {
    if (mode == Mode.OVERWRITE_PARTITIONS && level < layout.levels()) {
      layout.checkUnrelated(old, level, written);
    } else if (mode == Mode.OVERWRITE || mode == Mode.OVERWRITE_PARTITIONS) {
      boolean isUnfinished = old.getFileName().toString().startsWith(OutputFile.HIDDEN);
      if (level == 0 ? layout.isPartOfTable(old) : !isUnfinished) {
        moveAside(old);
      }
    }
  }

  private void replace(Path staged, Path file, boolean exists) throws IOException {
    if (exists && (mode == Mode.NEW || mode == Mode.APPEND)) {
      throw new FileAlreadyExistsException(file.toString());
    } else if (exists) {
      OutputFile.inherit(staged, Files.isSymbolicLink(file) ? null : OutputFile.attributesOf(file));
      moveAside(file);
    }
    move(staged, file);
  }

  private void moveAside(Path old) throws IOException {
    move(old, hidden.resolve("old-" + moves.size()));
  }

  private void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    moves.push(new Move(from, to));
  }

  static List<String> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      throw new IOException("'" + folder + "' is a file or a link, where a folder is needed");
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(entry -> entry.getFileName().toString()).toList();
    }
  }
}
