package io.rangefold.engine.file;

import io.rangefold.runtime.type.DataType;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column whose value is in a file's path.
 *
 * @param key null for the column that holds the path itself
 */
record NamedColumn(String name, DataType type, @Nullable PartitionKey key) {
  /** Whether a path gives the value, for every file in it if it is a folder's. */
  boolean isKnown(FileTree.Node node) {
    return key == null
        ? node.isFile()
        : (node.isFile() || !key.nestsInItself()) && Partition.find(node.partition(), name) != null;
  }

  /** The boxed value, where it {@link #isKnown}. */
  @Nullable Object value(FileTree.Node node, ZoneId zone) {
    return key == null
        ? node.file().name()
        : Objects.requireNonNull(Partition.find(node.partition(), name)).value(type, zone);
  }
}
