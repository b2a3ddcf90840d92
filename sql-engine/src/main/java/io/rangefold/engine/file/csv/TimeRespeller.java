package io.rangefold.engine.file.csv;

import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads dates and times with the day or the month first. The day that it gives need not exist. */
final class TimeRespeller extends Respeller {
  final DateOrder order;

  /** The kind of the value last read. */
  TypeKind kind = TypeKind.DATE;

  TimeRespeller(DateOrder order, CsvOptions options) {
    this.order = order;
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

  @Override
  boolean measure(byte[] bytes, int from, int to) {
    TypeKind shape = IsoShape.of(bytes, from, to);
    kind = shape == null ? kind : shape;
    return shape != null;
  }

  @Override
  @Nullable String respell(String text) {
    return order.toIso(text);
  }
}
