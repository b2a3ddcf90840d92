package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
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

  /** Reads the rows that the vector has now. Its dictionary, if it has one, is copied here. */
  static VectorReader of(FieldVector vector, @Nullable DictionaryProvider dictionaries) {
    Field field = vector.getField();
    String name = field.getName();
    if (field.getDictionary() == null || !(field.getType() instanceof ArrowType.Int indexType)) {
      ArrayDecoder decoder = new ArrayDecoder(name, field.getType(), Batch.MAX_ROWS);
      ArrowArray array = ArrowArray.of(vector);
      return (from, count) -> decoder.decode(array, from, count);
    }
    FieldVector dictionary = values(field, dictionaries);
    int size = dictionary.getValueCount();
    Column values =
        new ArrayDecoder(name, dictionary.getField().getType(), size)
            .decode(ArrowArray.of(dictionary), 0, size);
    DictionaryDecoder decoder = new DictionaryDecoder(name, indexType);
    ArrowArray indexes = ArrowArray.of(vector);
    return (from, count) -> decoder.decode(indexes, from, count, values, size);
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
