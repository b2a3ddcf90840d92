package io.rangefold.runtime.arrow;

import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a schema, or a part of a nested one.
 *
 * @param values the type of its values, which lie in a dictionary if it has a coding
 * @param extension the name of its extension type, or empty
 * @param selected the one field of a struct that is read in the struct's place, or {@link #WHOLE}
 */
public record ArrowField(
    String name,
    ArrowType values,
    String extension,
    @Nullable Coding coding,
    List<ArrowField> children,
    int selected) {
  public static final int WHOLE = -1;

  /** The dictionary in which the values lie, and the type of the indexes that the rows hold. */
  public record Coding(long dictionary, ArrowType.Int indexes) {}

  /** The type of the array that the rows are in. */
  public ArrowType stored() {
    return coding == null ? values : coding.indexes;
  }

  /** The dictionary's own array. */
  public ArrowField uncoded() {
    return new ArrowField(name, values, extension, null, children, selected);
  }

  public ArrowField withName(String other) {
    return new ArrowField(other, values, extension, coding, children, selected);
  }

  /** This column with just one field read, to which some names lead through structs. */
  public ArrowField select(List<String> path) {
    if (path.isEmpty()) {
      return this;
    }
    int index = children.stream().map(ArrowField::name).toList().indexOf(path.get(0));
    List<ArrowField> narrowed = new ArrayList<>(children);
    narrowed.set(index, children.get(index).select(path.subList(1, path.size())));
    return new ArrowField(name, values, extension, coding, narrowed, index);
  }

  /** The children that are read. */
  public List<ArrowField> wanted() {
    return selected == WHOLE ? children : List.of(children.get(selected));
  }

  /**
   * The type to which it is decoded. VARCHAR stands for any part that is {@link #unsupported}.
   *
   * @param floorsNanos whether timestamps are to have microseconds
   */
  public DataType type(boolean floorsNanos) {
    if (selected != WHOLE) {
      return children.get(selected).type(floorsNanos);
    } else if (!isReadable()) {
      return DataType.VARCHAR;
    }
    List<DataType> parts = children.stream().map(child -> child.type(floorsNanos)).toList();
    if (values instanceof ArrowType.Struct) {
      return DataType.struct(children.stream().map(ArrowField::name).toList(), parts);
    } else if (values instanceof ArrowType.Map) {
      return DataType.map(parts.get(0).part(0), parts.get(0).part(1));
    } else if (isList()) {
      return DataType.list(parts.get(0));
    }
    DataType type = Objects.requireNonNull(ArrowTypes.toDataType(values, extension));
    return floorsNanos && type.kind().isTimestamp() ? type.inMicros() : type;
  }

  /** What Arrow calls the first part that cannot be read, or null if all can be. */
  public @Nullable String unsupported() {
    if (selected == WHOLE && !isReadable()) {
      return depth() > DataType.MAX_DEPTH
          ? "%s of more than %d levels".formatted(values, DataType.MAX_DEPTH)
          : values.toString();
    }
    return wanted().stream()
        .map(ArrowField::unsupported)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Whether it has any of the layouts of a list, as a map does. */
  boolean isList() {
    return switch (values.getTypeID()) {
      case List, LargeList, FixedSizeList, ListView, LargeListView, Map -> true;
      default -> false;
    };
  }

  private boolean isReadable() {
    if (depth() > DataType.MAX_DEPTH) {
      return false;
    } else if (values instanceof ArrowType.Struct) {
      Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      return !children.isEmpty() && children.stream().allMatch(child -> names.add(child.name));
    } else if (values instanceof ArrowType.Map) {
      return children.size() == 1 && children.get(0).isEntry();
    } else if (isList()) {
      return children.size() == 1;
    }
    boolean pointless = coding != null && values instanceof ArrowType.Null;
    return !pointless && children.isEmpty() && ArrowTypes.toDataType(values, extension) != null;
  }

  private boolean isEntry() {
    return values instanceof ArrowType.Struct && children.size() == 2 && isReadable();
  }

  private int depth() {
    return children.stream().mapToInt(child -> 1 + child.depth()).max().orElse(0);
  }
}
