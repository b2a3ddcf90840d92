package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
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
    Field values = field.getDictionary() == null ? field : values(field, dictionaries).getField();
    return ArrowTypes.toDataType(field.getName(), values.getType());
  }

  /**
   * Makes readers of the rows that the vector has now. Its dictionary, if it has one, is copied
   * here.
   *
   * @param retain is given each buffer that will be read
   */
  static Supplier<VectorReader> open(
      FieldVector vector, @Nullable DictionaryProvider dictionaries, Consumer<ArrowBuf> retain) {
    Field field = vector.getField();
    String name = field.getName();
    ArrowArray array = ArrowArray.of(vector, retain);
    if (field.getDictionary() == null || !(field.getType() instanceof ArrowType.Int indexType)) {
      return () -> {
        ArrayDecoder decoder = new ArrayDecoder(name, field.getType(), Batch.MAX_ROWS);
        return (from, count) -> decoder.decode(array, from, count);
      };
    }
    FieldVector dictionary = values(field, dictionaries);
    int size = dictionary.getValueCount();
    Column values =
        new ArrayDecoder(name, dictionary.getField().getType(), size)
            .decode(ArrowArray.of(dictionary, retain), 0, size);
    return () -> {
      DictionaryDecoder decoder = new DictionaryDecoder(name, indexType);
      return (from, count) -> decoder.decode(array, from, count, values, size);
    };
  }

  private static FieldVector values(Field field, @Nullable DictionaryProvider dictionaries) {
    DictionaryEncoding encoding = field.getDictionary();
    Dictionary dictionary = dictionaries == null ? null : dictionaries.lookup(encoding.getId());
    if (dictionary == null) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "Arrow column \"%s\" is dictionary-encoded, and its dictionary was not given"
              .formatted(field.getName()));
    }
    return dictionary.getVector();
  }
}
