package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.FileQueue;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands out record batches in order, each with the dictionaries that apply to it. Thread-safe. */
final class BatchQueue {
  private final Query query;
  private final IpcFile file;
  private final FileQueue queue;
  private final Reservation memory;
  private @Nullable IpcDictionaries dictionaries;

  private int messageIndex;
  private int claimed;

  record Claim(int number, IpcMessage message, List<IpcDictionaries.Values> dictionaries) {}

  BatchQueue(Query query, IpcFile file, Reservation memory) {
    this.query = query;
    this.file = file;
    this.queue = new FileQueue(List.of(file.file()));
    this.memory = memory;
  }

  /** The next batch, whose file is then open, or null. */
  synchronized @Nullable Claim next(OpenFile open) {
    return queue.next(only -> nextIn(open));
  }

  private Optional<Claim> nextIn(OpenFile open) throws IOException {
    if (dictionaries == null) {
      dictionaries = new IpcDictionaries(query, file.columns(), memory);
    }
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
