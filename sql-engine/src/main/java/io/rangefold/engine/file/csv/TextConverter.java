package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Json;
import io.rangefold.runtime.value.NestedParser;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Collects a batch's text, and encodes it all at once, which the JDK does with vector code. */
final class TextConverter extends ColumnConverter {
  /** The characters, the string that is made of them, and its bytes. */
  private static final int BYTES_PER_CHARACTER = 4;

  private final Reservation memory;

  /** Makes the value of a cell, with the help of an empty buffer. Null for plain text. */
  private final @Nullable BinaryOperator<Text> parser;

  private final int[] offsets = new int[Batch.MAX_ROWS + 1];
  private char[] characters = {};

  TextConverter(String name, ColumnReading reading, ZoneId zone, Reservation memory) {
    super(name, reading);
    parser = parser(reading.type(), zone);
    this.memory = memory;
  }

  @Override
  boolean keepsSpaces() {
    return true;
  }

  @Override
  void addNull(int row) {
    offsets[row + 1] = offsets[row];
    super.addNull(row);
  }

  @Override
  void add(int row, char[] text, int from, int to, boolean quoted) {
    if (from == to && !reading.type().kind().isString()) {
      addNull(row);
      return;
    }
    int end = offsets[row] + to - from;
    if (characters.length < end) {
      memory.grow(BYTES_PER_CHARACTER * (2L * end - characters.length));
      characters = Arrays.copyOf(characters, 2 * end);
    }
    System.arraycopy(text, from, characters, offsets[row], to - from);
    offsets[row + 1] = end;
    words[row] = row;
    nulls[row] = false;
  }

  @Override
  Column finish(int rows, IntToLongFunction lines) {
    byte[] bytes = new String(characters, 0, offsets[rows]).getBytes(UTF_8);
    int[] ends = Arrays.copyOf(offsets, rows + 1);
    for (int row = 1, at = 0, length = 0; row <= rows && bytes.length > offsets[rows]; row++) {
      for (; at < offsets[row]; at++) {
        char next = characters[at];
        length += next < 0x80 ? 1 : next < 0x800 || Character.isSurrogate(next) ? 2 : 3;
      }
      ends[row] = length;
    }
    Dictionary strings = new Dictionary(bytes, ends, rows, false);
    return Column.ofCodes(
        words, parser == null ? strings : parse(parser, strings, rows, lines), takeNulls());
  }

  private static @Nullable BinaryOperator<Text> parser(DataType type, ZoneId zone) {
    if (type.isNested()) {
      return new NestedParser(type, zone)::parse;
    } else if (type.kind() == TypeKind.JSON) {
      return (text, unused) -> Json.check(text);
    }
    return type.kind() == TypeKind.VARBINARY ? TextParser::parseBinary : null;
  }

  private Dictionary parse(
      BinaryOperator<Text> parse, Dictionary strings, int rows, IntToLongFunction lines) {
    DictionaryBuilder values = new DictionaryBuilder(rows, offsets[rows] / 2);
    Text text = new Text();
    Text buffer = new Text();
    for (int row = 0; row < rows; row++) {
      try {
        text.view(strings, row);
        Text value = nulls[row] ? text : parse.apply(text, buffer.clear());
        values.add(value.bytes(), value.start(), value.end());
      } catch (RangefoldException e) {
        throw e.code().isDataError() ? misfit(lines.applyAsLong(row), text.toString(), false) : e;
      }
    }
    return values.build(false);
  }
}
