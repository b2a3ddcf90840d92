package io.rangefold.engine.file;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that one path means: a file, the files in a folder at any depth, or the matches of a
 * glob. A folder is listed when a search first enters it. Each link is checked before it is
 * followed, so that none can lead the search outside the grant.
 */
final class FileTree {
  private static final Comparator<Node> BY_NAME = Comparator.comparing(node -> node.entry.name);

  private final Context context;
  private final PathPattern pattern;
  private final Set<Visit> visited = new HashSet<>();
  private final Node root;

  /**
   * What the paths of one call share.
   *
   * @param isData whether a file of this name is read if it lies in a folder
   * @param keys takes the key of each partition that is listed; null if names are not to give any
   */
  record Context(
      FileAccess access,
      Cancellation cancellation,
      Predicate<String> isData,
      @Nullable Function<String, PartitionKey> keys) {}

  private record Visit(Path real, int level, @Nullable Partition partition) {}

  /** A name in a folder. Only as a path does it keep bytes that the JVM's locale cannot decode. */
  private record Entry(Path path, String name) {
    static Entry of(Path child) {
      Path path = child.getFileName();
      String name = path.toString();
      // Spark leaves UTF-8 in partitions' names, and a URI decodes that under any locale.
      return new Entry(
          path, name.indexOf('\uFFFD') < 0 ? name : new File(child.toUri().getPath()).getName());
    }
  }

  /** Where a name really leads, and what is there. */
  private record Target(Path real, @Nullable BasicFileAttributes attributes, boolean linked) {
    boolean isFolder() {
      return attributes != null && attributes.isDirectory();
    }
  }

  /** A name that matches the pattern so far. What it names is found out when it is expanded. */
  static final class Node {
    private final @Nullable Node parent;
    private final Entry entry;

    /** The part of the pattern that the names in it must match. */
    private final int level;

    /** Whether it was matched by {@code **}, which goes on to match the names in it. */
    private final boolean deeper;

    private @Nullable Partition partition;
    private @Nullable Target target;
    private @Nullable List<Node> children;
    private @Nullable InputFile file;

    private Node(@Nullable Node parent, Entry entry, int level, boolean deeper) {
      this.deeper = deeper;
      this.parent = parent;
      this.entry = entry;
      this.level = level;
      this.partition = parent == null ? null : parent.partition;
    }

    /** The innermost partition that this is or lies in. */
    @Nullable Partition partition() {
      return partition;
    }

    /** Whether this has been expanded, and is a file to read. */
    boolean isFile() {
      return file != null;
    }

    InputFile file() {
      return Objects.requireNonNull(file);
    }

    private Path path() {
      return parent == null ? entry.path : parent.path().resolve(entry.path);
    }

    private String name() {
      return parent == null || parent.entry.name.isEmpty()
          ? entry.name
          : new File(parent.name(), entry.name).getPath();
    }
  }

  FileTree(Context context, String text) {
    this.context = context;
    Path real = context.access.check(FileAccess.path(text));
    pattern = new PathPattern(text, real);
    Path start = pattern.start();
    boolean isFile = pattern.levels() == 0;
    root = new Node(null, new Entry(start, start.toString()), 0, false);
    Path plain = start.normalize();
    for (int i = 0; i < plain.getNameCount() - (isFile ? 1 : 0); i++) {
      root.partition = partition(plain.getName(i).toString(), root.partition, () -> true);
    }
    if (isFile) {
      root.file = InputFile.of(text, real);
      root.children = List.of();
    }
  }

  /** The first file that has any bytes, or else the first. It lists only the folders on the way. */
  Node first() {
    return end(BY_NAME);
  }

  /** As {@link #first}, from the other end. */
  Node last() {
    return end(BY_NAME.reversed());
  }

  /**
   * The files in the order of their names.
   *
   * @param prune chooses among the names of each depth, before any of them is looked at, and lastly
   *     among the files
   */
  List<Node> files(UnaryOperator<List<Node>> prune) {
    Map<String, Node> files = new TreeMap<>();
    for (List<Node> nodes = List.of(root); !nodes.isEmpty(); ) {
      List<Node> below = new ArrayList<>();
      for (Node node : prune.apply(nodes).stream().sorted(BY_NAME).toList()) {
        below.addAll(expand(node));
        if (node.isFile()) {
          files.put(node.file().name(), node);
        }
      }
      nodes = below;
    }
    return prune.apply(List.copyOf(files.values()));
  }

  /** A guess at the number of files, if the folders that were not entered are like the others. */
  double estimateFiles() {
    return estimateFiles(root);
  }

  private static double estimateFiles(Node node) {
    List<Node> children = Objects.requireNonNull(node.children);
    DoubleStream known =
        children.stream()
            .filter(child -> child.children != null)
            .mapToDouble(FileTree::estimateFiles);
    return node.isFile()
        ? 1
        : children.size() * known.filter(files -> files > 0).average().orElse(0);
  }

  private Node end(Comparator<Node> order) {
    Node found = find(root, order, node -> node.file().size() > 0);
    found = found == null ? find(root, order, node -> true) : found;
    if (found == null) {
      throw pattern.noMatch();
    }
    return found;
  }

  private @Nullable Node find(Node node, Comparator<Node> order, Predicate<Node> wanted) {
    PriorityQueue<Node> children = new PriorityQueue<>(order);
    children.addAll(expand(node));
    for (Node child = children.poll(); child != null; child = children.poll()) {
      Node found = find(child, order, wanted);
      if (found != null) {
        return found;
      }
    }
    return node.isFile() && wanted.test(node) ? node : null;
  }

  private List<Node> expand(Node node) {
    if (node.children != null) {
      return node.children;
    }
    context.cancellation.check();
    List<Node> children = new ArrayList<>();
    Target target = target(node);
    BasicFileAttributes attributes = target.attributes;
    if (target.isFolder()) {
      if (isEntered(node, target)
          && visited.add(new Visit(target.real, node.level, node.partition))) {
        addChildren(node, node.level, Suppliers.memoize(() -> list(target.real)), children);
      }
    } else if (attributes != null && attributes.isRegularFile() && isRead(node)) {
      node.file =
          new InputFile(node.name(), target.real, attributes.size(), attributes.lastModifiedTime());
      node.partition = Objects.requireNonNull(node.parent).partition;
    }
    node.children = children;
    return children;
  }

  /** As in a shell, {@code **} follows no link. The links in a folder are followed. */
  private boolean isEntered(Node node, Target target) {
    if (target.linked && node.deeper) {
      return pattern.isFolder() && !isDetour(node, target.real);
    }
    return node.level < pattern.levels();
  }

  /** Whether a link leads in a circle, or is a mere alias of a folder that is read anyway. */
  private boolean isDetour(Node link, Path real) {
    for (Node above = link.parent; above != null; above = above.parent) {
      if (target(above).real.startsWith(real)) {
        return true;
      }
    }
    Path top = target(root).real;
    return Partition.parse(link.entry.name, null) == null
        && real.startsWith(top)
        && Streams.stream(top.relativize(real))
            .allMatch(name -> pattern.matches(0, name.toString(), name));
  }

  private boolean isRead(Node node) {
    return pattern.isFolder()
        ? !node.entry.name.startsWith("_") && context.isData.test(node.entry.name)
        : node.level == pattern.levels() - (node.deeper ? 1 : 0);
  }

  private void addChildren(
      Node folder, int level, Supplier<List<Entry>> entries, List<Node> children) {
    boolean anyDepth = pattern.isAnyDepth(level);
    String literal = pattern.literal(level);
    for (Entry entry :
        literal == null ? entries.get() : List.of(new Entry(Path.of(literal), literal))) {
      if (literal != null || pattern.matches(level, entry.name, entry.path)) {
        Node child = new Node(folder, entry, anyDepth ? level : level + 1, anyDepth);
        if (child.level < pattern.levels()) {
          child.partition = partition(entry.name, folder.partition, () -> target(child).isFolder());
        }
        children.add(child);
      }
    }
    if (anyDepth && level + 1 < pattern.levels()) {
      addChildren(folder, level + 1, entries, children);
    }
  }

  /** The innermost partition in a folder of some name. */
  private @Nullable Partition partition(
      String name, @Nullable Partition outer, BooleanSupplier isFolder) {
    Function<String, PartitionKey> keys = context.keys;
    Partition own = Partition.parse(name, outer);
    return keys != null && own != null && keys.apply(own.key()).add(own, isFolder) ? own : outer;
  }

  /** A plain name in a granted folder is granted too, which saves resolving its whole path. */
  private Target target(Node node) {
    if (node.target == null) {
      Path real =
          node.parent == null || node.entry.name.equals("..")
              ? context.access.check(node.path())
              : target(node.parent).real.resolve(node.entry.path);
      BasicFileAttributes attributes = attributes(real);
      boolean linked = attributes != null && attributes.isSymbolicLink();
      if (linked && (!node.deeper || node.level == pattern.levels() - 1)) {
        real = context.access.check(node.path());
        attributes = attributes(real);
      }
      node.target = new Target(real, attributes, linked);
    }
    return node.target;
  }

  private @Nullable BasicFileAttributes attributes(Path real) {
    try {
      return Files.readAttributes(real, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    } catch (NoSuchFileException absent) {
      return null;
    } catch (IOException e) {
      throw unlisted(real, e);
    }
  }

  private List<Entry> list(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children.map(Entry::of).toList();
    } catch (IOException | UncheckedIOException e) {
      throw unlisted(folder, e);
    }
  }

  private RangefoldException unlisted(Path path, Exception cause) {
    return new RangefoldException(
        ErrorCode.IO, "Cannot list '%s' in search of '%s'".formatted(path, pattern), cause);
  }
}
