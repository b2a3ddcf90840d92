package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;

/** Measures between two lists of REAL or DOUBLE, which have one length and no NULL. */
public final class Vectors {
  private static final int WIDTH = new NestedCodec(DataType.DOUBLE).width();

  private Vectors() {}

  public static double dotProduct(@Sql(LIST) Text one, @Sql(LIST) Text other) {
    double sum = 0;
    for (int at = 0, length = length(one, other); at < length; at += WIDTH) {
      sum += value(one, at) * value(other, at);
    }
    return sum;
  }

  public static double negativeDotProduct(@Sql(LIST) Text one, @Sql(LIST) Text other) {
    return -dotProduct(one, other);
  }

  public static double distance(@Sql(LIST) Text one, @Sql(LIST) Text other) {
    double sum = 0;
    for (int at = 0, length = length(one, other); at < length; at += WIDTH) {
      double gap = value(one, at) - value(other, at);
      sum += gap * gap;
    }
    return Math.sqrt(sum);
  }

  /** NaN if a vector has no direction. */
  public static double cosineSimilarity(@Sql(LIST) Text one, @Sql(LIST) Text other) {
    double product = 0;
    double oneSquared = 0;
    double otherSquared = 0;
    for (int at = 0, length = length(one, other); at < length; at += WIDTH) {
      double x = value(one, at);
      double y = value(other, at);
      product += x * y;
      oneSquared += x * x;
      otherSquared += y * y;
    }
    return Math.max(-1, Math.min(1, product / Math.sqrt(oneSquared * otherSquared)));
  }

  public static double cosineDistance(@Sql(LIST) Text one, @Sql(LIST) Text other) {
    return 1 - cosineSimilarity(one, other);
  }

  private static int length(Text one, Text other) {
    if (one.length() != other.length()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "Two vectors must have one length, not %d and %d"
              .formatted(one.length() / WIDTH, other.length() / WIDTH));
    }
    return one.length();
  }

  private static double value(Text vector, int offset) {
    int at = vector.start() + offset;
    if (NestedCodec.isNull(vector.bytes(), at)) {
      throw new RangefoldException(ErrorCode.NULL_NOT_ALLOWED, "A vector cannot hold NULL");
    }
    return NestedCodec.floating(vector.bytes(), at);
  }
}
