package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.STRUCT;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Progression;
import io.rangefold.runtime.value.Text;

/** A series as one value. */
public final class SeriesLists {
  private SeriesLists() {}

  /**
   * The list of a series' terms.
   *
   * @param arguments the start, the stop and the step, none of which is NULL
   */
  public static Text terms(
      @Sql(STRUCT) Text arguments, boolean inclusive, NestedCodec codec, Query query, Text out) {
    byte[] bytes = arguments.bytes();
    NestedCodec term = codec.part(0);
    NestedCodec step = codec.part(2);
    int stepAt = codec.locate(arguments, 2);
    Progression terms =
        new Progression(term.type(), inclusive, query.options().timeZone(), query::checkCancelled);
    long count =
        terms.begin(
            term.word(bytes, arguments.start()),
            term.word(bytes, codec.locate(arguments, 1)),
            step.type().isWide() ? step.high(bytes, stepAt) : 0,
            step.word(bytes, stepAt));
    // A list that is too long is refused before it is made.
    out.extend(Math.min(count, Integer.MAX_VALUE) * term.width());
    out.clear();
    for (long i = 0; i < count; i++) {
      term.appendWords(0, terms.next(), out);
    }
    out.checkCancelledIfLong();
    return out;
  }
}
