package io.rangefold.engine.file.parquet;

import io.rangefold.engine.Product;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A footer's {@code created_by}, and how far the bounds in its writer's statistics can be trusted.
 *
 * <p>A wrong bound loses rows without a trace, and many writers have got wrong every order but that
 * of signed integers. Polars leaves out the pages of floats that hold a NaN, takes text to be equal
 * to its prefix, and compares decimals as unsigned bytes; parquet-cpp 1.x compares them as signed
 * bytes. So those orders are trusted only in writers that are known to keep them.
 */
final class CreatedBy {
  /** In the form that the format prescribes, without which parquet-java ignores some statistics. */
  static final String RANGEFOLD =
      "Rangefold version %s (build %s)".formatted(Product.VERSION, Product.build());

  private static final Pattern FORM =
      Pattern.compile("(\\S+)(?: version v?(\\d{1,6})\\.(\\d{1,6}))?");

  /** The types whose bounds hold. */
  enum Trust {
    NOTHING,
    SIGNED_INTEGERS,
    EVERY_TYPE
  }

  private CreatedBy() {}

  static Trust trust(@Nullable String createdBy) {
    Matcher parts = FORM.matcher(createdBy == null ? "" : createdBy);
    if (!parts.lookingAt()) {
      return Trust.SIGNED_INTEGERS;
    }
    return switch (parts.group(1)) {
      case "Rangefold" -> Trust.EVERY_TYPE;
      case "DuckDB" -> since(parts, 1, 0);
      case "parquet-mr" -> since(parts, 1, 10);
      case "parquet-cpp-arrow" -> since(parts, 4, 0);
      case "parquet-rs" -> since(parts, 50, 0);
      // Polars wrote through it until 2023, with maxima that were too low even for integers.
      case "Arrow2" -> Trust.NOTHING;
      default -> Trust.SIGNED_INTEGERS;
    };
  }

  private static Trust since(Matcher parts, int major, int minor) {
    if (parts.group(2) == null) {
      return Trust.SIGNED_INTEGERS;
    }
    int order = Integer.compare(Integer.parseInt(parts.group(2)), major);
    return order > 0 || (order == 0 && Integer.parseInt(parts.group(3)) >= minor)
        ? Trust.EVERY_TYPE
        : Trust.SIGNED_INTEGERS;
  }
}
