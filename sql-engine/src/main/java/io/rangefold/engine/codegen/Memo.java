package io.rangefold.engine.codegen;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * One thread's values of a term of a single text column, by code. A value is computed when a row
 * first needs it, so a code that no row uses raises no error, and is kept while the column's
 * dictionary is the same object. Entry 0 is for NULL, and entry {@code code + 1} for a code.
 */
public final class Memo implements BatchListener {
  /** Up to this, a second batch with the same dictionary is sign enough that codes repeat. */
  private static final int FEW_CODES = 1 << 14;

  /** Beyond this, the entries would not stay in the cache. */
  private static final int MAX_CODES = 1 << 17;

  private static final int ENTRY_BYTES = 2 * Long.BYTES + 2;

  /** Beyond this, the values are forgotten before the next batch. */
  private static final int MAX_TEXT_BYTES = 4 << 20;

  public boolean[] known = {};
  public long[] words = {};
  public long[] highs = {};
  public boolean[] nulls = {};

  /** The texts to which {@link #words} refer, if the values are texts. */
  public Dictionary dictionary = Dictionary.EMPTY;

  private final RowFunction function;
  private final int column;
  private final TextCollector texts;
  private final Query query;
  private @Nullable Dictionary source;
  private int reservedEntries;

  Memo(Program program, Runner caller) {
    query = caller.query();
    function = new RowFunction(program, caller);
    column = program.terms().get(0).soleInput();
    texts = new TextCollector(caller.query(), caller.allowance());
  }

  /**
   * Whether codes are likely to repeat: within this batch, or after so many rows just before it.
   */
  static boolean paysOff(Dictionary dictionary, int rows, long earlierRows) {
    int size = dictionary.size();
    return 2 * size < rows || (size <= MAX_CODES && earlierRows > (size <= FEW_CODES ? 0 : size));
  }

  @Override
  public void begin(Batch batch) {
    function.begin(batch);
    Dictionary current = batch.column(column).dictionary();
    if (!current.equals(source) || texts.bytes() > MAX_TEXT_BYTES) {
      source = current;
      int entries = current.size() + 1;
      if (entries > Math.max(FEW_CODES, reservedEntries)) {
        query.memory().grow((long) ENTRY_BYTES * (entries - reservedEntries));
        reservedEntries = entries;
      }
      known = new boolean[entries];
      words = new long[entries];
      highs = new long[entries];
      nulls = new boolean[entries];
      texts.restart(entries);
      dictionary = Dictionary.EMPTY;
    }
  }

  /** Computes the entry of a row of the current batch. */
  public void fill(int entry, int row) {
    Cell value = function.evaluate(row);
    Text text = value.text;
    if (text != null && !value.isNull) {
      words[entry] = texts.add(text);
      dictionary = texts.build();
    } else {
      words[entry] = value.word;
    }
    highs[entry] = value.high;
    nulls[entry] = value.isNull;
    known[entry] = true;
  }
}
