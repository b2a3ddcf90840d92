package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;
import static io.rangefold.runtime.type.TypeKind.VARBINARY;

import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.Arrays;

/** Lays out the cells of one row of a PIVOT so that each is found in constant time. */
public final class PivotRows {
  private PivotRows() {}

  /**
   * The place of each cell's value, or 0 if it has none, and then the values.
   *
   * @param entries STRUCTs of a cell's number, from 0 to {@code lastCell}, and its value
   */
  @Sql(VARBINARY)
  public static Text spread(@Sql(LIST) Text entries, int lastCell, NestedCodec codec, Text out) {
    int header = Integer.BYTES * (lastCell + 1);
    int first = out.extend(header);
    Arrays.fill(out.bytes(), first, first + header, (byte) 0);
    out.append(entries);
    NestedCodec entry = codec.part(0);
    NestedCodec number = entry.part(0);
    byte[] bytes = entries.bytes();
    for (int at = entries.start(); at < entries.end(); at = entry.skip(bytes, at)) {
      int fields = NestedCodec.contents(at);
      LittleEndian.putInt(
          out.bytes(),
          out.start() + Integer.BYTES * (int) number.word(bytes, fields),
          header + number.skip(bytes, fields) - entries.start());
    }
    return out;
  }

  /** The bytes that begin with a cell's value, or none. */
  @Total
  public static Text cell(@Sql(VARBINARY) Text row, int cell, Text out) {
    int place = LittleEndian.getInt(row.bytes(), row.start() + Integer.BYTES * cell);
    return place == 0 ? out : out.view(row.bytes(), row.start() + place, row.end());
  }
}
