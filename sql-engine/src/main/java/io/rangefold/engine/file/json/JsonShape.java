package io.rangefold.engine.file.json;

import com.fasterxml.jackson.core.JsonToken;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.JsonReader;
import io.rangefold.runtime.value.JsonScalars;
import io.rangefold.runtime.value.Text;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the values at one place in the records show about their type. Shapes can be merged, and only
 * the order of fields depends on the order in which they are.
 */
final class JsonShape {
  /** Objects with more keys than this among them use their keys as data, and so are maps. */
  private static final int MAX_FIELDS = 200;

  private static final int MAX_SHAPES = 100_000;

  /** Of those that hold all the values, the first is taken. */
  private static final List<DataType> CANDIDATES =
      List.of(
          DataType.BOOLEAN,
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_NS,
          DataType.TIMESTAMPTZ,
          DataType.TIMESTAMPTZ_NS);

  // What has been seen.
  private static final int BOOLEAN = 1;
  private static final int INTEGER = 2;
  private static final int FRACTION = 4;
  private static final int STRING = 8;
  private static final int ARRAY = 16;
  private static final int OBJECT = 32;

  private final boolean isRow;
  private int seen;
  private int candidates = (1 << CANDIDATES.size()) - 1;
  private int wholeDigits;
  private int scale;
  private final Map<String, JsonShape> fields = new LinkedHashMap<>();
  private @Nullable JsonShape element;

  /** That of all the objects' values, once they are known to be maps. */
  private @Nullable JsonShape mapValue;

  /** One thread's means of adding values to shapes. */
  static final class Sampler {
    private final List<JsonScalars> readers;
    private int shapes;

    Sampler(ZoneId zone) {
      readers = CANDIDATES.stream().map(type -> new JsonScalars(type, true, zone)).toList();
    }

    private JsonShape newShape() {
      checkSize(++shapes);
      return new JsonShape(false);
    }
  }

  /** With {@code isRow}, the keys of objects are columns, however many they are. */
  JsonShape(boolean isRow) {
    this.isRow = isRow;
  }

  /** Takes in the reader's current value, down to so many levels of arrays and objects. */
  void add(JsonReader in, int levels, Sampler sampler) {
    JsonToken token = in.token();
    if (token == JsonToken.VALUE_NULL) {
      return;
    } else if (levels == 0 && token.isStructStart()) {
      seen |= ARRAY | OBJECT;
      in.skip();
    } else if (token == JsonToken.START_OBJECT) {
      seen |= OBJECT;
      while (in.next() != JsonToken.END_OBJECT) {
        JsonShape field = field(in.key(), sampler);
        in.next();
        field.add(in, levels - 1, sampler);
        limitFields();
      }
    } else if (token == JsonToken.START_ARRAY) {
      seen |= ARRAY;
      element = element == null ? sampler.newShape() : element;
      while (in.next() != JsonToken.END_ARRAY) {
        element.add(in, levels - 1, sampler);
      }
    } else {
      addScalar(in, token, sampler);
    }
  }

  /** Takes over another shape, which must not be used again. */
  void merge(JsonShape other) {
    seen |= other.seen;
    candidates &= other.candidates;
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    scale = Math.max(scale, other.scale);
    element = merged(element, other.element);
    mapValue = merged(mapValue, other.mapValue);
    other.fields.forEach((key, field) -> fields.merge(key, field, JsonShape::merged));
    limitFields();
  }

  /** Refuses a shape with more parts than a type should have. */
  void checkSize() {
    checkSize(count());
  }

  /** The shapes of the keys of a row, in the order in which they first appear. */
  Map<String, JsonShape> fields() {
    return fields;
  }

  /** The type that holds every value unchanged. Values of several JSON types stay JSON. */
  DataType type() {
    if (seen == ARRAY && element != null) {
      return DataType.list(element.type());
    } else if (seen == OBJECT) {
      return objectType();
    } else if ((seen & (ARRAY | OBJECT)) != 0) {
      return DataType.JSON;
    }
    boolean decimal =
        (seen & ~(INTEGER | FRACTION)) == 0 && wholeDigits + scale <= DataType.MAX_DIGITS;
    for (int i = 0; i < CANDIDATES.size() && seen != 0; i++) {
      // The word NaN alone does not make a DOUBLE, and neither do long integers that happen to fit.
      boolean unlikely =
          CANDIDATES.get(i).equals(DataType.DOUBLE)
              && (seen == STRING || (seen == INTEGER && decimal));
      if ((candidates >> i & 1) != 0 && !unlikely) {
        return CANDIDATES.get(i);
      }
    }
    if (seen == 0 || seen == STRING) {
      return DataType.VARCHAR;
    }
    return decimal ? DataType.decimal(DataType.MAX_DIGITS, scale) : DataType.JSON;
  }

  /** Keys that cannot be the names of fields make a MAP too. */
  private DataType objectType() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    if (!fields.isEmpty()
        && fields.keySet().stream().allMatch(key -> !key.isEmpty() && names.add(key))) {
      return DataType.struct(
          List.copyOf(fields.keySet()), fields.values().stream().map(JsonShape::type).toList());
    }
    becomeMap();
    return DataType.map(DataType.VARCHAR, mapValue == null ? DataType.JSON : mapValue.type());
  }

  private void addScalar(JsonReader in, JsonToken token, Sampler sampler) {
    for (int left = candidates; left != 0; left &= left - 1) {
      if (!sampler.readers.get(Integer.numberOfTrailingZeros(left)).read(in)) {
        candidates &= ~Integer.lowestOneBit(left);
      }
    }
    if (token.isNumeric()) {
      seen |= token == JsonToken.VALUE_NUMBER_INT ? INTEGER : FRACTION;
      countDigits(in.literal());
    } else {
      seen |= token.isBoolean() ? BOOLEAN : STRING;
    }
  }

  /** Counts what a DECIMAL would need on each side of the point. */
  private void countDigits(Text number) {
    byte[] bytes = number.bytes();
    int first = number.start() + (bytes[number.start()] == '-' ? 1 : 0);
    int point = number.end();
    int end = first;
    for (; end < number.end() && bytes[end] <= '9'; end++) {
      point = bytes[end] == '.' ? end : point;
    }
    int exponent = 0;
    if (end < number.end()) {
      String written = new String(bytes, end, number.end() - end, StandardCharsets.US_ASCII);
      boolean small = (bytes[end] | ' ') == 'e' && written.length() <= "e+000".length();
      exponent = small ? Integer.parseInt(written.substring(1)) : DataType.MAX_DIGITS + 1;
    }
    wholeDigits =
        Math.max(
            wholeDigits, Math.min(point, end) - first - (bytes[first] == '0' ? 1 : 0) + exponent);
    scale = Math.max(scale, Math.max(0, end - point - 1) - exponent);
  }

  private JsonShape field(String key, Sampler sampler) {
    JsonShape field = mapValue != null ? mapValue : fields.get(key);
    if (field == null) {
      field = sampler.newShape();
      fields.put(key, field);
    }
    return field;
  }

  private void limitFields() {
    if (isRow && fields.size() > UniqueColumnNames.MAX_COLUMNS) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "The records have more than %d keys. Give records = false to read each as a MAP"
              .formatted(UniqueColumnNames.MAX_COLUMNS));
    } else if (!isRow && (mapValue != null || fields.size() > MAX_FIELDS)) {
      becomeMap();
    }
  }

  private void becomeMap() {
    for (JsonShape field : fields.values()) {
      mapValue = merged(mapValue, field);
    }
    fields.clear();
  }

  private int count() {
    return 1
        + (element == null ? 0 : element.count())
        + (mapValue == null ? 0 : mapValue.count())
        + fields.values().stream().mapToInt(JsonShape::count).sum();
  }

  private static @Nullable JsonShape merged(@Nullable JsonShape first, @Nullable JsonShape second) {
    if (first != null && second != null) {
      first.merge(second);
    }
    return first != null ? first : second;
  }

  private static void checkSize(int shapes) {
    if (shapes > MAX_SHAPES) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "The records have more than %d different fields. Give columns, or a maximum_depth"
              .formatted(MAX_SHAPES));
    }
  }
}
