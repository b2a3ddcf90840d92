package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.arrow.TimeScale;
import io.rangefold.runtime.arrow.Words;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.column.Utf8;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Json;
import io.rangefold.runtime.value.Uuids;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Turns a column's stored values into those of its SQL type. */
final class Converter {
  private final ParquetColumn column;
  private final DataType type;
  private final Meaning.Form form;
  private final TimeScale times;

  Converter(ParquetColumn column) {
    this(column, Long.MIN_VALUE);
  }

  /** The caller refuses any word below {@code min}. */
  Converter(ParquetColumn column, long min) {
    this.column = column;
    this.type = column.readable().type();
    this.form = column.readable().formAbove(min);
    this.times = new TimeScale(column.name(), type, column.readable().floorsNanos());
  }

  /** Reads values, none of them NULL, into a buffer. They are yet to be checked. */
  Column read(Decoder decoder, Picks picks, ColumnBuffer output) {
    int count = picks.count();
    long[] words = output.words();
    Column result;
    if (decoder instanceof Decoder.OfWords numbers) {
      numbers.read(picks, words);
      fromNumbers(output, count);
      result = wordsOf(output);
    } else if (type.hasDictionary()) {
      Dictionary strings = ((Decoder.OfStrings) decoder).read(picks);
      for (int i = 0; i < count; i++) {
        words[i] = i;
      }
      result = Column.ofCodes(words, strings, null);
      checkText(result, count);
    } else {
      fromStrings(((Decoder.OfStrings) decoder).read(picks), count, output);
      result = wordsOf(output);
    }
    return result;
  }

  /** Reads and checks so many plain values, into arrays of just that length. */
  Column readPlain(Bytes bytes, int count) {
    return check(
        read(Plain.decoder(column, bytes), Picks.all(count), new ColumnBuffer(count)), count);
  }

  /** Checks that values are within the range of the type. */
  Column check(Column values, int count) {
    if (!Words.fit(type, values, count)) {
      throw outOfRange();
    }
    return values;
  }

  private Column wordsOf(ColumnBuffer output) {
    return Column.of(type.layout(), output::words, null, null);
  }

  private void fromNumbers(ColumnBuffer output, int count) {
    long[] words = output.words();
    switch (form) {
      case UNSIGNED -> Words.unsigned(words, count, Byte.SIZE * column.width());
      case FLOAT -> Words.fromFloatBits(words, count);
      case DAYS -> TimeScale.fromDays(words, count);
      case MILLIS -> times.from(TimeUnit.MILLISECONDS, words, count);
      case MICROS -> times.from(TimeUnit.MICROSECONDS, words, count);
      case NANOS -> times.from(TimeUnit.NANOSECONDS, words, count);
      default -> {}
    }
    if (type.isWide()) {
      long[] highs = output.highs();
      for (int i = 0; i < count; i++) {
        highs[i] = form == Meaning.Form.UNSIGNED ? 0 : words[i] >> 63;
      }
    }
  }

  private void fromStrings(Dictionary strings, int count, ColumnBuffer output) {
    byte[] bytes = strings.bytes();
    long[] words = output.words();
    for (int i = 0; i < count; i++) {
      int at = strings.start(i);
      switch (form) {
        case BIG_ENDIAN -> decimal(bytes, at, strings.end(i), output, i);
        case HALF_FLOAT -> words[i] = (bytes[at] & 0xFF) | bytes[at + 1] << Byte.SIZE;
        case UUID -> {
          output.highs()[i] = Uuids.flip(Long.reverseBytes(LittleEndian.getLong(bytes, at)));
          words[i] = Long.reverseBytes(LittleEndian.getLong(bytes, at + Long.BYTES));
        }
        case JULIAN_NANOS -> words[i] = Int96.word(bytes, at, times);
        default -> {
          output.highs()[i] =
              Interval.highWord(LittleEndian.getInt(bytes, at), LittleEndian.getInt(bytes, at + 4));
          words[i] = 1000 * Integer.toUnsignedLong(LittleEndian.getInt(bytes, at + 8));
        }
      }
    }
    if (form == Meaning.Form.HALF_FLOAT) {
      Words.fromHalfFloatBits(words, count);
    }
  }

  private void decimal(byte[] bytes, int from, int to, ColumnBuffer output, int row) {
    long low = from < to ? bytes[from] >> 7 : 0;
    long high = low;
    for (int at = from; at < to; at++) {
      if (high << Byte.SIZE >> Byte.SIZE != high) {
        throw outOfRange();
      }
      high = high << Byte.SIZE | low >>> (Long.SIZE - Byte.SIZE);
      low = low << Byte.SIZE | (bytes[at] & 0xFF);
    }
    output.words()[row] = low;
    if (type.isWide()) {
      output.highs()[row] = high;
    } else if (high != low >> 63) {
      throw outOfRange();
    }
  }

  private void checkText(Column strings, int count) {
    if (type.kind() != TypeKind.VARBINARY && !Utf8.isValid(strings.dictionary())) {
      throw InputFile.damaged("column \"" + column.name() + "\" holds text that is not UTF-8");
    } else if (type.kind() == TypeKind.JSON) {
      try {
        Json.check(strings, count);
      } catch (RangefoldException e) {
        throw e.in("column \"" + column.name() + "\"");
      }
    }
  }

  private RangefoldException outOfRange() {
    return InputFile.damaged(
        "column \"%s\" holds a value outside the range of %s".formatted(column.name(), type));
  }
}
