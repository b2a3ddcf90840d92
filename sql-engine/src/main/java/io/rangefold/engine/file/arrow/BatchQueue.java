package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.FileQueue;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.arrow.ArrowField;
import io.rangefold.runtime.arrow.DictionaryValues;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands out record batches in order, each with the dictionaries that apply to it. Thread-safe. */
final class BatchQueue {
  private final IpcFile file;
  private final FileQueue queue;
  private final IpcDictionaries dictionaries;

  private int messageIndex;
  private int claimed;

  record Claim(
      int number, IpcMessage message, Map<ArrowField, DictionaryValues.Snapshot> dictionaries) {}

  BatchQueue(IpcFile file, IpcDictionaries dictionaries) {
    this.file = file;
    this.queue = new FileQueue(List.of(file.file()));
    this.dictionaries = dictionaries;
  }

  /** The next batch, whose file is then open, or null. */
  synchronized @Nullable Claim next(OpenFile open) {
    return queue.next(only -> nextIn(open));
  }

  private Optional<Claim> nextIn(OpenFile open) throws IOException {
    while (messageIndex < file.messages().size()) {
      IpcMessage message =
          IpcMessage.require(open.use(file.file()), file.messages().get(messageIndex++));
      if (!message.isDictionary()) {
        return Optional.of(new Claim(claimed++, message, dictionaries.current()));
      }
      dictionaries.apply(open, message);
    }

    return Optional.empty();
  }
}
