package io.rangefold.engine.file;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.TextForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a partitioned COPY writes, as a judge of what its target has already.
 *
 * @param keys one for each level of folders
 * @param formatGiven false if the format is merely the default
 */
record FolderLayout(List<Field> keys, ZoneId zone, FileFormat format, boolean formatGiven) {
  int levels() {
    return keys.size();
  }

  /**
   * Whether OVERWRITE removes it. A mistyped target must not cost its owner whatever else it has.
   */
  boolean isPartOfTable(Path entry) {
    String name = entry.getFileName().toString();
    return !name.startsWith(".")
        && (Files.isDirectory(entry)
            ? Partition.parse(name, null) != null
            : format.isEndingOf(name));
  }

  /**
   * Refuses to add to files of another format for want of FORMAT: their readers would miss rows.
   */
  void checkFormat(Path target) throws IOException {
    FileFormat found = formatGiven ? null : firstFormat(target, 0);
    if (found != null && found != format) {
      throw new IOException(
          "it has %s files, and the default is %s. Give FORMAT".formatted(found, format));
    }
  }

  /**
   * Refuses to keep what may hold old rows of the partitions that are being replaced.
   *
   * @param kept an entry of a folder at some level, which no new partition has taken
   * @param written the {@linkplain Partition#canonicalName names} of the new ones in that folder
   */
  void checkUnrelated(Path kept, int level, Set<String> written) throws IOException {
    String name = kept.getFileName().toString();
    Partition partition = Files.isDirectory(kept) ? Partition.parse(name, null) : null;
    Field key = keys.get(level);
    if (!isPartOfTable(kept) || (partition == null && (level == 0 || name.startsWith("_")))) {
      return;
    } else if (partition == null || !partition.key().equalsIgnoreCase(key.name())) {
      throw new IOException(
          "'%s' is not partitioned by \"%s\". Give the folder's own keys in their order, or OVERWRITE"
              .formatted(kept, key.name()));
    }
    String usual = RangefoldException.unlessDataError(() -> usualName(partition, key.type()));
    if (usual != null && written.contains(Partition.canonicalName(usual))) {
      throw new IOException(
          ("'%s' is another spelling of the partition '%s'. Write the key as text in that spelling,"
                  + " or rename or remove the folder")
              .formatted(kept, usual));
    }
  }

  private String usualName(Partition partition, DataType type) {
    Object value = partition.value(type, zone);
    return Partition.folderName(
        partition.key(), value == null ? null : TextForm.format(type, value, zone));
  }

  /** The format of some file in a partition. */
  private @Nullable FileFormat firstFormat(Path folder, int level) throws IOException {
    for (String name : StagedFolder.list(folder)) {
      Path entry = folder.resolve(name);
      FileFormat found = null;
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        found = isPartOfTable(entry) ? firstFormat(entry, level + 1) : null;
      } else if (level > 0 && !name.startsWith(".") && !name.startsWith("_")) {
        found = FileFormat.ofName(name).orElse(null);
      }
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
