package io.rangefold.runtime.type;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A SQL type.
 *
 * @param precision a DECIMAL's digits, or the greatest length of a VARCHAR; 0 where there is none
 * @param scale a DECIMAL's digits after the point
 * @param fields a STRUCT's fields, a LIST's one element, or a MAP's one entry; else empty
 */
public record DataType(TypeKind kind, int precision, int scale, List<Field> fields)
    implements Serializable {
  /** The most levels of lists, structs and maps in one type. A map counts as two. */
  public static final int MAX_DEPTH = 64;

  /** The precision that marks {@link #UNTYPED} and a tuple. */
  private static final int UNNAMED = -1;

  public static final int MAX_WORD_DIGITS = 18;
  public static final int MAX_DIGITS = 38;

  public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final DataType TINYINT = of(TypeKind.TINYINT);
  public static final DataType SMALLINT = of(TypeKind.SMALLINT);
  public static final DataType INTEGER = of(TypeKind.INTEGER);
  public static final DataType BIGINT = of(TypeKind.BIGINT);
  public static final DataType REAL = of(TypeKind.REAL);
  public static final DataType DOUBLE = of(TypeKind.DOUBLE);
  public static final DataType VARCHAR = of(TypeKind.VARCHAR);
  public static final DataType VARBINARY = of(TypeKind.VARBINARY);
  public static final DataType DATE = of(TypeKind.DATE);
  public static final DataType TIME = of(TypeKind.TIME);
  public static final DataType TIMESTAMP = of(TypeKind.TIMESTAMP);
  public static final DataType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
  public static final DataType TIMESTAMP_NS = of(TypeKind.TIMESTAMP_NS);
  public static final DataType TIMESTAMPTZ_NS = of(TypeKind.TIMESTAMPTZ_NS);
  public static final DataType INTERVAL = of(TypeKind.INTERVAL);

  public static final DataType UUID = of(TypeKind.UUID);
  public static final DataType JSON = of(TypeKind.JSON);

  /**
   * A part that is always NULL, as the element of {@code []} is. It takes the type of any part that
   * it meets, and is otherwise an INTEGER; see {@link #settled}.
   */
  public static final DataType UNTYPED = new DataType(TypeKind.INTEGER, UNNAMED, 0);

  public DataType {
    fields = List.copyOf(fields);
    if (depth(fields) > MAX_DEPTH) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED, "A type is nested more than " + MAX_DEPTH + " levels deep");
    }
  }

  public DataType(TypeKind kind, int precision, int scale) {
    this(kind, precision, scale, List.of());
  }

  public static DataType list(DataType element) {
    return new DataType(TypeKind.LIST, 0, 0, List.of(new Field("element", element, true)));
  }

  public static DataType map(DataType key, DataType value) {
    DataType entry = struct(List.of("key", "value"), List.of(key, value));
    return new DataType(TypeKind.MAP, 0, 0, List.of(new Field("entry", entry, true)));
  }

  /** A STRUCT. It needs a field, and its names must differ in more than case. */
  public static DataType struct(List<String> names, List<DataType> types) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Field> fields = new ArrayList<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new RangefoldException(
            ErrorCode.DUPLICATE_COLUMN, "A STRUCT has the field \"" + name + "\" twice");
      }
      fields.add(new Field(name, types.get(fields.size()), true));
    }
    if (fields.isEmpty()) {
      throw new RangefoldException(ErrorCode.UNSUPPORTED, "A STRUCT needs at least one field");
    }
    return new DataType(TypeKind.STRUCT, 0, 0, fields);
  }

  /** The STRUCT that {@code (a, b)} is. Its fields are f1, f2 and so on, and match by position. */
  public static DataType tuple(List<DataType> types) {
    List<String> names = IntStream.rangeClosed(1, types.size()).mapToObj(i -> "f" + i).toList();
    return new DataType(TypeKind.STRUCT, UNNAMED, 0, struct(names, types).fields);
  }

  /** The type of a kind. That of DECIMAL or of a nested kind only stands for all of them. */
  public static DataType of(TypeKind kind) {
    return new DataType(kind, 0, 0);
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(TypeKind.DECIMAL, precision, scale);
  }

  /** One of the four timestamp types. */
  public static DataType timestamp(boolean zoned, boolean nanos) {
    if (nanos) {
      return zoned ? TIMESTAMPTZ_NS : TIMESTAMP_NS;
    }
    return zoned ? TIMESTAMPTZ : TIMESTAMP;
  }

  /** The timestamp type without nanoseconds that is zoned if this one is. */
  public DataType inMicros() {
    return timestamp(kind.isZoned(), false);
  }

  public boolean isNested() {
    return kind.isNested();
  }

  public boolean isTuple() {
    return kind == TypeKind.STRUCT && precision == UNNAMED;
  }

  /** The type of a LIST's elements, or the STRUCT of a MAP's key and value. */
  public DataType element() {
    return fields.get(0).type();
  }

  /** The type of a STRUCT's field, or of any element of a LIST or MAP. */
  public DataType part(int index) {
    return fields.get(kind == TypeKind.STRUCT ? index : 0).type();
  }

  /** The place of the field with a name in any case, or -1. */
  public int fieldIndex(String name) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  /** The field of this STRUCT that becomes a given field of another in a cast, or -1. */
  public int counterpart(DataType other, int field) {
    if (isTuple() || other.isTuple()) {
      return fields.size() == other.fields.size() ? field : -1;
    }
    return fieldIndex(other.fields.get(field).name());
  }

  /** This type with other types for its parts. */
  public DataType withParts(List<DataType> types) {
    List<Field> changed = new ArrayList<>();
    fields.forEach(field -> changed.add(new Field(field.name(), types.get(changed.size()), true)));
    return new DataType(kind, precision, scale, changed);
  }

  /** The type that a column of such values has: INTEGER stands wherever a part is untyped. */
  public DataType settled() {
    return equals(UNTYPED)
        ? INTEGER
        : withParts(fields.stream().map(field -> field.type().settled()).toList());
  }

  /** Whether a test holds for this type, or for a part at any depth. */
  public boolean contains(Predicate<DataType> test) {
    return test.test(this) || fields.stream().anyMatch(field -> field.type().contains(test));
  }

  public Layout layout() {
    return switch (kind) {
      case VARCHAR, VARBINARY, JSON, LIST, STRUCT, MAP -> Layout.BYTES;
      case INTERVAL, UUID -> Layout.WIDE;
      case DECIMAL -> precision > MAX_WORD_DIGITS ? Layout.WIDE : Layout.WORD;
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE -> Layout.WORD;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> Layout.WORD;
    };
  }

  /** See {@link Layout#isOneWord}. */
  public boolean isOneWord() {
    return layout().isOneWord();
  }

  /** See {@link Layout#isWide}. */
  public boolean isWide() {
    return layout().isWide();
  }

  /** See {@link Layout#hasDictionary}. */
  public boolean hasDictionary() {
    return layout().hasDictionary();
  }

  /** See {@link Layout#isVariableSize}. */
  public boolean isVariableSize() {
    return layout().isVariableSize();
  }

  /** Whether values are equal and ordered exactly as their words are, taken as signed integers. */
  public boolean isIntegerWord() {
    return isOneWord() && !kind.isFloating();
  }

  /** The type as SQL spells it. */
  @Override
  public String toString() {
    if (kind == TypeKind.DECIMAL) {
      return "DECIMAL(" + precision + ", " + scale + ")";
    } else if (fields.isEmpty()) {
      return equals(UNTYPED) ? "NULL" : precision == 0 ? kind.name() : kind + "(" + precision + ")";
    } else if (kind == TypeKind.LIST) {
      return element() + "[]";
    }
    boolean named = kind == TypeKind.STRUCT && !isTuple();
    return (kind == TypeKind.MAP ? element() : this)
        .fields.stream()
            .map(field -> (named ? quoted(field.name()) + " " : "") + field.type())
            .collect(Collectors.joining(", ", (isTuple() ? "TUPLE" : kind) + "(", ")"));
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static int depth(List<Field> fields) {
    int depth = 0;
    for (Field field : fields) {
      depth = Math.max(depth, 1 + depth(field.type().fields));
    }
    return depth;
  }
}
