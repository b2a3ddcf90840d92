package io.rangefold.runtime.arrow;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Finds the fields and the arrays of vectors whose dictionaries come from one provider. */
record VectorArrays(@Nullable DictionaryProvider dictionaries) {
  /** A column, all of which can be read. Any other is an error. */
  ArrowField column(Field field) {
    ArrowField column = describe(field, 0);
    String unsupported = column.unsupported();
    if (unsupported != null) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "Column \"%s\" has the Arrow type %s, which is not supported"
              .formatted(field.getName(), unsupported));
    }
    return column;
  }

  /**
   * The buffers that a vector has now, and copies of its dictionaries.
   *
   * @param retain is given each buffer before it is used
   */
  ArrowArray array(ArrowField field, FieldVector vector, Consumer<ArrowBuf> retain) {
    if (vector instanceof ExtensionTypeVector<?> extension) {
      return array(field, (FieldVector) extension.getUnderlyingVector(), retain);
    }
    List<ArrowBuf> buffers = buffers(field.stored(), vector);
    buffers.forEach(retain);
    List<ArrowArray> children = new ArrayList<>();
    DictionaryValues.Snapshot dictionary = null;
    ArrowField.Coding coding = field.coding();
    if (coding != null) {
      ArrowArray values = array(field.uncoded(), lookUp(field.name(), coding.dictionary()), retain);
      dictionary = new DictionaryValues(field, false, null).append(values).snapshot();
    } else {
      for (ArrowField child : field.children()) {
        children.add(array(child, vector.getChildrenFromFields().get(children.size()), retain));
      }
    }
    return new ArrowArray(
        vector.getValueCount(),
        buffers.stream().map(ArrowArray::wrap).toList(),
        children,
        dictionary);
  }

  /** The depth ends a walk through a dictionary that contains itself. */
  private ArrowField describe(Field field, int depth) {
    DictionaryEncoding encoding = field.getDictionary();
    Field values = field;
    ArrowField.Coding coding = null;
    if (encoding != null && field.getType() instanceof ArrowType.Int indexes) {
      values = lookUp(field.getName(), encoding.getId()).getField();
      coding = new ArrowField.Coding(encoding.getId(), indexes);
    }
    ArrowType type = values.getType();
    String extension = values.getMetadata().getOrDefault(ArrowTypes.EXTENSION_KEY, "");
    if (type instanceof ArrowType.ExtensionType known) {
      type = known.storageType();
      extension = known.extensionName();
    }
    List<ArrowField> children =
        depth > DataType.MAX_DEPTH
            ? List.of()
            : values.getChildren().stream().map(child -> describe(child, depth + 1)).toList();
    String name = Objects.requireNonNullElse(field.getName(), "");
    return new ArrowField(name, type, extension, coding, children, ArrowField.WHOLE);
  }

  private FieldVector lookUp(String name, long id) {
    Dictionary dictionary = dictionaries == null ? null : dictionaries.lookup(id);
    if (dictionary == null) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "Arrow column \"%s\" is dictionary-encoded, and its dictionary was not given"
              .formatted(name));
    }
    return dictionary.getVector();
  }

  /** Arrow's {@code getFieldBuffers} would do, but that it writes to the vector. */
  private static List<ArrowBuf> buffers(ArrowType type, FieldVector vector) {
    if (type instanceof ArrowType.Null) {
      return List.of();
    }
    List<ArrowBuf> buffers = new ArrayList<>(List.of(vector.getValidityBuffer()));
    buffers.addAll(
        switch (type.getTypeID()) {
          case Struct, FixedSizeList -> List.of();
          case List, LargeList, Map -> List.of(vector.getOffsetBuffer());
          case ListView ->
              List.of(vector.getOffsetBuffer(), ((ListViewVector) vector).getSizeBuffer());
          case LargeListView ->
              List.of(vector.getOffsetBuffer(), ((LargeListViewVector) vector).getSizeBuffer());
          case Utf8, LargeUtf8, Binary, LargeBinary ->
              List.of(vector.getOffsetBuffer(), vector.getDataBuffer());
          default -> List.of(vector.getDataBuffer());
        });
    if (vector instanceof BaseVariableWidthViewVector views) {
      buffers.addAll(views.getDataBuffers());
    }
    return buffers;
  }
}
