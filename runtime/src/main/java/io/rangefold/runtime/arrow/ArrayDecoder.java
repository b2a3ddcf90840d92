package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies stretches of the Arrow arrays of one field into columns, checking that each value is one
 * that its SQL type allows. For one thread; each result is valid until the next is made.
 */
public abstract class ArrayDecoder {
  /** The column's name, and those of the fields that lead to this part of it. */
  final String name;

  ArrayDecoder(String name) {
    this.name = name;
  }

  /**
   * The decoder of a column that has no {@linkplain ArrowField#unsupported unsupported} part.
   *
   * @param floorsNanos as in {@link TimeScale}
   * @param memory pays for the room in which nested values are put together
   */
  public static ArrayDecoder of(
      String name, ArrowField field, boolean floorsNanos, @Nullable Reservation memory) {
    ArrowField.Coding coding = field.coding();
    DataType type = field.type(floorsNanos);
    if (coding != null) {
      return new DictionaryDecoder(name, coding.indexes());
    } else if (field.children().isEmpty()) {
      return new FlatDecoder(name, field.values(), type, floorsNanos);
    }
    List<ArrayDecoder> parts = new ArrayList<>();
    for (ArrowField child : field.wanted()) {
      parts.add(of(field.isList() ? name : name + "." + child.name(), child, floorsNanos, memory));
    }
    if (field.isList()) {
      return new ListDecoder(name, field.values(), type, parts.get(0), memory);
    }
    return field.selected() == ArrowField.WHOLE
        ? new StructDecoder(name, type, parts, memory)
        : new FieldDecoder(name, parts.get(0));
  }

  /** The rows {@code [from, from + count)}, from one up to a batch of them. */
  public final Column decode(ArrowArray array, int from, int count) {
    return decode(array, from, count, null);
  }

  /**
   * Decodes the rows of a field.
   *
   * @param hidden the rows in which its struct is NULL. They may hold anything, and give NULL.
   */
  final Column decode(ArrowArray array, int from, int count, boolean @Nullable [] hidden) {
    try {
      Objects.checkFromIndexSize(from, count, array.rows());
      return read(array, from, count, hidden);
    } catch (IndexOutOfBoundsException e) {
      throw invalid("points outside its buffers");
    }
  }

  /** Throws {@link IndexOutOfBoundsException} where an offset or a length cannot be right. */
  abstract Column read(ArrowArray array, int from, int count, boolean @Nullable [] hidden);

  final RangefoldException invalid(String problem) {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT, "Arrow column \"%s\" %s".formatted(name, problem));
  }

  /** An error about a value, with the column's name added. */
  final RangefoldException named(RangefoldException failure) {
    return failure.in("Arrow column \"%s\"".formatted(name));
  }
}
