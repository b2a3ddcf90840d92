package io.rangefold.engine.file.json;

import io.rangefold.engine.file.format.FileQueue;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.JsonReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The shape of the first records of some files. Blocks are read in parallel, and merged in order.
 */
final class JsonSample {
  private static final int MIN_BLOCK_BYTES = 1 << 14;

  private final Query query;
  private final List<InputFile> files;
  private final JsonOptions options;
  private final long bytesPerFile;
  private final int levels;
  private final JsonShape shape;

  // Guarded by this.
  private final FileQueue queue;
  private final Map<Integer, Runnable> waiting = new HashMap<>();
  private @Nullable JsonCutter cutter;
  private long fileBytes;
  private int claimed;
  private int merged;
  private long bytes;
  private long records;
  private boolean complete = true;

  private record Claim(int number, InputFile file) {}

  /** Reads about so many bytes of each file, and so many levels of each record. */
  JsonSample(
      Query query, List<InputFile> files, JsonOptions options, long bytesPerFile, int levels) {
    this.query = query;
    this.files = files;
    this.options = options;
    this.bytesPerFile = bytesPerFile;
    this.levels = levels;
    shape = newShape();
    queue = new FileQueue(files);
    try {
      query.parallel(query.threads(), thread -> work());
    } finally {
      closeFile();
    }
  }

  JsonShape shape() {
    return shape;
  }

  /** Whether every record was read. */
  boolean isComplete() {
    return complete;
  }

  double recordsPerByte() {
    return (double) records / (double) Math.max(1, bytes);
  }

  private void work() {
    try (Reservation memory = query.memory().child()) {
      JsonBlock block = new JsonBlock(memory);
      for (Claim claim = claim(block); claim != null; claim = claim(block)) {
        finish(claim.number, sample(block, claim.file));
      }
    }
  }

  /**
   * Returns what is to be done in the block's turn, so that the first error is the one reported.
   */
  private Runnable sample(JsonBlock block, InputFile file) {
    JsonShape own = newShape();
    JsonShape.Sampler sampler = new JsonShape.Sampler(query.options().timeZone());
    Consumer<JsonReader> record = in -> own.add(in, levels, sampler);
    try {
      file.read(
          () -> {
            while (block.next(record)) {
              query.checkCancelled();
            }
            return own;
          });
    } catch (RangefoldException e) {
      return () -> {
        throw e;
      };
    }
    int count = block.records();
    return () -> {
      records += count;
      file.read(
          () -> {
            shape.merge(own);
            shape.checkSize();
            return shape;
          });
    };
  }

  private synchronized void finish(int number, Runnable turn) {
    waiting.put(number, turn);
    for (Runnable next; (next = waiting.remove(merged)) != null; merged++) {
      try {
        next.run();
      } catch (RuntimeException e) {
        queue.stop();
        throw e;
      }
    }
  }

  private synchronized @Nullable Claim claim(JsonBlock block) {
    return queue.next(file -> fill(block, files.get(file)));
  }

  private Optional<Claim> fill(JsonBlock block, InputFile file) throws IOException {
    if (cutter == null) {
      cutter = new JsonCutter(query, file, options);
      fileBytes = 0;
    } else if (cutter.isFinished() || fileBytes >= bytesPerFile) {
      complete &= cutter.isFinished();
      closeFile();
      return Optional.empty();
    }
    cutter.next(
        block,
        (int) Math.min(JsonCutter.usualBytes(query), Math.max(MIN_BLOCK_BYTES, bytesPerFile)));
    fileBytes += block.text.length();
    bytes += block.text.length();
    return Optional.of(new Claim(claimed++, file));
  }

  private JsonShape newShape() {
    return new JsonShape(options.records().orElse(true));
  }

  private synchronized void closeFile() {
    if (cutter != null) {
      cutter.close();
      cutter = null;
    }
  }
}
