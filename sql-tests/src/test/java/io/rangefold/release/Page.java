package io.rangefold.release;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A page of the manual. */
record Page(Path file) {
  /** Code, and what it prints if a {@code text} block follows it directly. */
  record Example(String code, Optional<String> output) {}

  /** The fenced blocks whose tag is exactly this. */
  List<Example> examples(String tag) {
    Pattern block =
        Pattern.compile("(?ms)^```" + tag + "\n(.*?)^```$(?:\\s*^```text\n(.*?)^```$)?");
    try {
      return block
          .matcher(Files.readString(file))
          .results()
          .map(match -> new Example(match.group(1), Optional.ofNullable(match.group(2))))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }
}
