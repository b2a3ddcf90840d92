package io.rangefold.runtime.relation;

import io.rangefold.runtime.column.Apart;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts one long column together from stretches that several threads write in any order. */
final class ColumnAssembler {
  private final Layout layout;
  private final int rows;
  private final Reservation memory;
  private final long[] words;
  private final long @Nullable [] highs;
  private boolean @Nullable [] nulls;
  private final IdentityHashMap<Dictionary, Long> uses = new IdentityHashMap<>();
  private final List<Stretch> stretches = new ArrayList<>();

  /** Rows whose words are still codes of {@code dictionary}. */
  private record Stretch(int from, int to, Dictionary dictionary) {}

  ColumnAssembler(Layout layout, int rows, Reservation memory) {
    this.layout = layout;
    this.rows = rows;
    this.memory = memory;
    words = memory.longs(rows);
    highs = layout == Layout.WIDE ? memory.longs(rows) : null;
  }

  void write(Column source, int start, int count) {
    System.arraycopy(source.words(), 0, words, start, count);
    if (highs != null) {
      System.arraycopy(source.highs(), 0, highs, start, count);
    }
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null) {
      System.arraycopy(sourceNulls, 0, nulls(), start, count);
    }
    if (layout == Layout.BYTES) {
      Apart.run(() -> note(new Stretch(start, start + count, source.dictionary())));
    }
  }

  Column finish(Query query) {
    return new Column(words, highs, layout == Layout.BYTES ? commonDictionary(query) : null, nulls);
  }

  private synchronized boolean[] nulls() {
    if (nulls == null) {
      nulls = memory.flags(rows);
    }
    return nulls;
  }

  private synchronized void note(Stretch stretch) {
    if (!uses.containsKey(stretch.dictionary)) {
      memory.grow(stretch.dictionary.retainedBytes());
    }
    uses.merge(stretch.dictionary, (long) stretch.to - stretch.from, Long::sum);
    stretches.add(stretch);
  }

  /** Joins the dictionaries: whole where most of one is used, and otherwise row by row. */
  private Dictionary commonDictionary(Query query) {
    if (uses.size() <= 1) {
      return stretches.isEmpty() ? Dictionary.EMPTY : stretches.get(0).dictionary;
    }
    long strings = 0;
    long bytes = 0;
    long retained = 0;
    for (Map.Entry<Dictionary, Long> use : uses.entrySet()) {
      Dictionary dictionary = use.getKey();
      long kept = Math.min(dictionary.size(), use.getValue());
      strings += kept;
      bytes += (long) dictionary.start(dictionary.size()) * kept / dictionary.size();
      retained += dictionary.retainedBytes();
    }
    memory.grow(bytes + Integer.BYTES * strings);
    DictionaryBuilder common = new DictionaryBuilder((int) strings, bytes);
    Map<Dictionary, Integer> shifts = new LinkedHashMap<>();
    stretches.sort(Comparator.comparingInt(Stretch::from));
    for (Stretch stretch : stretches) {
      query.checkCancelled();
      Dictionary dictionary = stretch.dictionary;
      if (dictionary.size() <= uses.getOrDefault(dictionary, 0L)) {
        shifts.computeIfAbsent(dictionary, common::addAll);
      } else {
        addEach(stretch, common);
      }
    }
    int tasks = rows / query.morselRows(rows) + 1;
    long count = stretches.size();
    query.parallel(
        tasks,
        task ->
            stretches
                .subList((int) (count * task / tasks), (int) (count * (task + 1) / tasks))
                .forEach(stretch -> shift(stretch, shifts.getOrDefault(stretch.dictionary, 0))));
    memory.shrink(retained);
    return common.build(false);
  }

  private void addEach(Stretch stretch, DictionaryBuilder common) {
    for (int row = stretch.from; row < stretch.to; row++) {
      if (nulls == null || !nulls[row]) {
        words[row] = common.add(stretch.dictionary, (int) words[row]);
      }
    }
  }

  private void shift(Stretch stretch, int shift) {
    for (int row = stretch.from; shift != 0 && row < stretch.to; row++) {
      words[row] += nulls != null && nulls[row] ? 0 : shift;
    }
  }
}
