package io.rangefold.engine.codegen;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * One thread's values of a term of a single text column, by code. A value is computed when a row
 * first needs it, so a code that no row uses raises no error, and is kept while the column's
 * dictionary is the same object. Entry 0 is for NULL, and entry {@code code + 1} for a code.
 */
public final class Memo implements BatchListener {
  /** Beyond this, too few rows share a code to pay for the entries. */
  private static final int MAX_CODES = 1 << 14;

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
  private @Nullable Dictionary source;

  Memo(Program program, Runner caller) {
    function = new RowFunction(program, caller);
    column = program.terms().get(0).soleInput();
    texts = new TextCollector(caller.query(), caller.allowance());
  }

  /** Whether codes are likely to repeat: within this batch, or because the last had the same. */
  static boolean paysOff(Dictionary dictionary, int rows, @Nullable Dictionary last) {
    return 2 * dictionary.size() < rows
        || (dictionary.equals(last) && dictionary.size() <= MAX_CODES);
  }

  @Override
  public void begin(Batch batch) {
    function.begin(batch);
    Dictionary current = batch.column(column).dictionary();
    if (!current.equals(source) || texts.bytes() > MAX_TEXT_BYTES) {
      source = current;
      int entries = current.size() + 1;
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
