package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * One thread's reader of an Arrow vector where it lies. The caller keeps the vector's buffers open
 * and unchanged for as long as it reads.
 */
public interface VectorReader {
  /** A copy of at most a batch of rows, valid until the next call. */
  Column read(int from, int count);

  /** The type of the columns that a vector gives. One that cannot be read is an error. */
  static DataType typeOf(Field field, @Nullable DictionaryProvider dictionaries) {
    return new VectorArrays(dictionaries).column(field).type(false).settled();
  }

  /**
   * Makes readers of the rows that the vector has now. Its dictionaries, if it has any, are copied
   * here.
   *
   * @param retain is given each buffer that will be read
   */
  static Supplier<VectorReader> open(
      FieldVector vector, @Nullable DictionaryProvider dictionaries, Consumer<ArrowBuf> retain) {
    VectorArrays vectors = new VectorArrays(dictionaries);
    ArrowField field = vectors.column(vector.getField());
    ArrowArray array = vectors.array(field, vector, retain);
    return () -> {
      ArrayDecoder decoder = ArrayDecoder.of(field.name(), field, false, null);
      return (from, count) -> decoder.decode(array, from, count);
    };
  }
}
