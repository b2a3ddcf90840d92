package io.rangefold.engine.file;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names the folders of partitions that come in ascending order. Some file systems ignore case, so
 * where values differ only in that, all but the first have their letters escaped.
 */
final class FolderNames {
  private final List<String> keys;
  private final List<Level> levels = new ArrayList<>();

  /** The folders of one key, within the current folder of the key before it. */
  private static final class Level {
    /** In lower case. A value without capitals sorts after all that it could be taken for. */
    final Set<String> taken = new HashSet<>();

    String usual = "";
    String chosen = "";
  }

  FolderNames(List<String> keys) {
    this.keys = keys;
  }

  /** The path of the next partition's folder, given the text of each key's value. */
  String next(List<@Nullable String> texts) {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < keys.size(); i++) {
      if (i == levels.size()) {
        levels.add(new Level());
      }
      Level level = levels.get(i);
      String text = texts.get(i);
      String name = Partition.folderName(keys.get(i), text);
      if (!name.equals(level.usual)) {
        levels.subList(i + 1, levels.size()).clear();
        String folded = name.toLowerCase(Locale.ROOT);
        level.usual = name;
        level.chosen = level.taken.contains(folded) ? Partition.withoutLetters(name) : name;
        if (text != null && !text.equals(text.toLowerCase(Locale.ROOT))) {
          level.taken.add(folded);
        }
      }
      path.append(level.chosen).append('/');
    }
    return path.toString();
  }
}
