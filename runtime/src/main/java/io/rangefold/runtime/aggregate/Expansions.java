package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * A number for each row of a batch, held exactly as a floating-point expansion: the sum of a few
 * doubles. A component that is zero in every row is left out. A decimal counts without its point.
 */
final class Expansions {
  private static final long LOW_HALF = 0xFFFF_FFFFL;
  private static final int DOUBLE_BITS = 53;

  private final List<double[]> arrays = new ArrayList<>();
  private int size;

  List<double[]> components() {
    return arrays.subList(0, size);
  }

  Expansions clear() {
    size = 0;
    return this;
  }

  Expansions add(DataType type, Column numbers, int count) {
    return type.kind().isFloating() ? addDoubles(numbers, count) : addIntegers(numbers, 1, count);
  }

  Expansions addDoubles(Column doubles, int count) {
    long[] words = doubles.words();
    double[] target = next();
    long bits = 0;
    for (int i = 0; i < count; i++) {
      target[i] = Double.longBitsToDouble(words[i]);
      bits |= words[i];
    }
    size += bits == 0 ? 0 : 1;
    return this;
  }

  /** Adds integers of one or two words, times a power of two. */
  Expansions addIntegers(Column integers, double unit, int count) {
    boolean narrow = integers.fitsOneWord(count);
    addWords(integers.words(), narrow, unit, count);
    if (!narrow) {
      addWords(integers.highs(), true, unit * 0x1p64, count);
    }
    return this;
  }

  Expansions add(Triples sums, int count) {
    for (double[] part : List.of(sums.high, sums.middle, sums.low)) {
      boolean zero = true;
      for (int i = 0; zero && i < count; i++) {
        zero = part[i] == 0;
      }
      System.arraycopy(part, 0, next(), 0, zero ? 0 : count);
      size += zero ? 0 : 1;
    }
    return this;
  }

  private void addWords(long[] words, boolean signed, double unit, int count) {
    long bits = 0;
    long magnitudes = 0;
    for (int i = 0; i < count; i++) {
      bits |= words[i];
      magnitudes |= words[i] ^ words[i] >> 63;
    }
    if ((signed ? magnitudes : bits) >>> DOUBLE_BITS != 0) {
      addBits(words, Integer.SIZE, signed ? -1 : LOW_HALF, unit * 0x1p32, count);
      addBits(words, 0, LOW_HALF, unit, count);
    } else if (bits != 0) {
      addBits(words, 0, -1, unit, count);
    }
  }

  private void addBits(long[] words, int shift, long mask, double unit, int count) {
    double[] target = next();
    for (int i = 0; i < count; i++) {
      target[i] = (double) (words[i] >> shift & mask) * unit;
    }
    size++;
  }

  /** Adds these numbers to some sums, each times another. */
  void multiplyInto(Triples sums, Expansions factors, int count) {
    for (double[] own : components()) {
      for (double[] factor : factors.components()) {
        sums.addProduct(own, factor, count);
      }
    }
  }

  /** Multiplies some magnitudes by those of these numbers, roughly. */
  void scale(double[] magnitudes, int count) {
    for (int i = 0; i < count; i++) {
      double number = 0;
      for (int component = 0; component < size; component++) {
        number += arrays.get(component)[i];
      }
      magnitudes[i] *= Math.abs(number);
    }
  }

  private double[] next() {
    if (size == arrays.size()) {
      arrays.add(new double[Batch.MAX_ROWS]);
    }
    return arrays.get(size);
  }
}
