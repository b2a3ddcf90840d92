package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The elements of lists that repeat, as a constant's do and those of a table with few different
 * ones. Once the rows have had the bytes of their dictionary a few times, its lists are decoded,
 * and elements are gathered from then on. Equal strings among them have one code, so that later
 * operators also do their work once for each.
 */
final class RepeatedLists implements GeneratedValues {
  /** Roughly the most that a byte of a list takes when it is decoded. */
  private static final int EXPANSION = 16;

  private final Generator.Elements elements;
  private final Query query;
  private final Reservation memory;
  private final ListValues encoded;

  /** The place of each row's first element among the decoded ones. */
  private final int[] firsts = new int[Batch.MAX_ROWS];

  private Dictionary dictionary = Dictionary.EMPTY;
  private long bytesSeen;
  private @Nullable DecodedLists decoded;

  RepeatedLists(Generator.Elements elements, Query query, Reservation memory) {
    this.elements = elements;
    this.query = query;
    this.memory = memory;
    encoded = new ListValues(elements, memory);
  }

  @Override
  public int measure(Batch input, int from, int to, long[] lengths) {
    Column lists = input.column(elements.list());
    DecodedLists known = decode(lists.dictionary());
    if (known == null) {
      bytesSeen += from == 0 ? lists.textBytes(0, input.rows()) : 0;
      return encoded.measure(input, from, to, lengths);
    }
    long[] codes = lists.words();
    boolean[] nulls = lists.nullFlags();
    for (int row = from; row < to; row++) {
      firsts[row] = known.first((int) codes[row]);
      lengths[row] = nulls[row] ? 0 : known.first((int) codes[row] + 1) - firsts[row];
    }
    return to;
  }

  @Override
  public boolean hasMuchText() {
    return decoded == null && encoded.hasMuchText();
  }

  @Override
  public int fitting(Picks picks) {
    return encoded.fitting(picks);
  }

  @Override
  public Column read(Picks picks, List<Integer> path, ColumnBuffer buffer) {
    if (decoded == null) {
      return encoded.read(picks, path, buffer);
    }
    int[] places = picks.parts.starts();
    NoInline.run(() -> picks.locate(firsts, 1, places));
    return buffer.gather(decoded.column(path), places, picks.count);
  }

  /** Null for as long as decoding would not pay. */
  private @Nullable DecodedLists decode(Dictionary lists) {
    if (!lists.equals(dictionary)) {
      if (decoded != null) {
        decoded.close();
      }
      decoded = null;
      dictionary = lists;
      bytesSeen = 0;
    }
    long bytes = (long) lists.start(lists.size()) - lists.start(0) + lists.size();
    if (decoded == null
        && bytesSeen >= query.threshold(Threshold.LIST_REPEATS) * bytes
        && bytes <= query.threshold(Threshold.DECODED_LIST_BYTES)
        && EXPANSION * bytes <= query.grant().offer(Share.OPTIONAL) / query.threads()) {
      query.counters().note("lists decoded once");
      decoded = new DecodedLists(lists, elements, memory.child());
    }
    return decoded;
  }
}
