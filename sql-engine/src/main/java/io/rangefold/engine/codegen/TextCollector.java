package io.rangefold.engine.codegen;

import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Text;

/** Gathers computed texts into dictionaries, reserving memory once they are large. */
final class TextCollector {
  private static final long UNRESERVED_BYTES = 1 << 18;

  /** A builder that doubles holds its old array and its new one at once. */
  private static final int GROWTH_FACTOR = 3;

  private final Query query;
  private final TextAllowance allowance;
  private DictionaryBuilder builder = new DictionaryBuilder(0, 0);
  private long bytes;
  private long covered = UNRESERVED_BYTES;

  TextCollector(Query query, TextAllowance allowance) {
    this.query = query;
    this.allowance = allowance;
  }

  /** The length of the texts since the last restart. */
  long bytes() {
    return bytes;
  }

  /** Begins a new dictionary, whose texts are expected to be as long as the last one's. */
  void restart(int count) {
    long expected = builder.size() == 0 ? 0 : (bytes + bytes / 16) * count / builder.size();
    builder = new DictionaryBuilder(bytes == 0 ? 0 : count, Math.min(expected, UNRESERVED_BYTES));
    bytes = 0;
  }

  long add(Text text) {
    bytes += text.length();
    allowance.spend(text.length());
    if (bytes > covered) {
      query.checkCancelled();
      query.memory().grow(GROWTH_FACTOR * (bytes - covered));
      covered = bytes;
    }
    return builder.add(text.bytes(), text.start(), text.end());
  }

  Dictionary build() {
    return builder.build(false);
  }
}
