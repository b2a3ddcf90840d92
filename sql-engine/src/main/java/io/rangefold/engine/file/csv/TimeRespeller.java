package io.rangefold.engine.file.csv;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateFormat;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times in the formats given, else with the day or the month first. The day that it
 * gives need not exist.
 */
final class TimeRespeller extends Respeller {
  final DateOrder order;
  private final @Nullable DateFormat dateFormat;
  private final @Nullable DateFormat timestampFormat;

  /** The kind of the value last read. */
  TypeKind kind = TypeKind.DATE;

  TimeRespeller(DateOrder order, CsvOptions options) {
    this.order = order;
    this.dateFormat = options.dateFormat().map(DateFormat::ofPercent).orElse(null);
    this.timestampFormat = options.timestampFormat().map(DateFormat::ofPercent).orElse(null);
  }

  /** The orders that the options leave open. A format for dates settles that of timestamps too. */
  static List<DateOrder> orders(CsvOptions options) {
    return options
        .dateFormat()
        .or(options::timestampFormat)
        .map(format -> format.replace("%-", "%"))
        .map(format -> format.indexOf("%d") < format.indexOf("%m"))
        .map(dayFirst -> List.of(dayFirst ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST))
        .orElse(List.of(DateOrder.values()));
  }

  /** A format that was given comes before any other spelling. */
  @Override
  boolean isCanonical(byte[] bytes, int from, int to) {
    return dateFormat == null && timestampFormat == null && measure(bytes, from, to);
  }

  @Override
  boolean measure(byte[] bytes, int from, int to) {
    TypeKind shape = IsoShape.of(bytes, from, to);
    kind = shape == null ? kind : shape;
    return shape != null;
  }

  @Override
  @Nullable String respell(String text) {
    Text value = new Text().append(text);
    if (dateFormat != null && dateFormat.matches(value)) {
      return readWith(dateFormat, value, true);
    } else if (timestampFormat != null && timestampFormat.matches(value)) {
      return readWith(timestampFormat, value, false);
    }
    return order.toIso(text);
  }

  private static @Nullable String readWith(DateFormat format, Text value, boolean date) {
    try {
      long time = format.read(value);
      boolean wholeDay = date && !format.hadOffset() && Timestamps.timeOfDay(time) == 0;
      DataType type =
          wholeDay ? DataType.DATE : format.hadOffset() ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
      long word = wholeDay ? Timestamps.day(time) : time;
      return TextForm.append(type, 0, word, new Zone(ZoneOffset.UTC), new Text()).toString();
    } catch (RangefoldException noSuchDay) {
      return null;
    }
  }
}
