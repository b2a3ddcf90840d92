package io.rangefold.engine.file;

import io.rangefold.engine.type.Coercion;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.TextForm;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One key of the {@link Partition} folders that have been listed, with the type of its values. */
final class PartitionKey {
  private static final List<DataType> INFERRED =
      List.of(DataType.BIGINT, DataType.DATE, DataType.TIMESTAMP, DataType.BOOLEAN);

  private final ZoneId zone;
  private final Set<String> texts = new HashSet<>();

  /** Null until there is a value. */
  private @Nullable DataType inferred;

  private boolean nestsInItself;

  PartitionKey(ZoneId zone) {
    this.zone = zone;
  }

  /**
   * Notes a name with this key, and returns whether it is a partition.
   *
   * @param isFolder asks the file system, which is needed only if the name would change the type
   */
  boolean add(Partition partition, BooleanSupplier isFolder) {
    String text = partition.mayBeNull() ? null : partition.text();
    if (text != null && !texts.contains(text)) {
      DataType type = including(text);
      if (!type.equals(inferred) && !isFolder.getAsBoolean()) {
        return false;
      }
      inferred = type;
      texts.add(text);
    }
    nestsInItself |= Partition.find(partition.outer(), partition.key()) != null;
    return true;
  }

  /**
   * The type of the files' own column of this name if it holds every value, or else that inferred.
   */
  DataType type(@Nullable DataType stored) {
    if (stored != null
        && (stored.equals(inferred) || texts.stream().allMatch(text -> holds(stored, text)))) {
      return stored;
    }
    return inferred == null ? DataType.VARCHAR : inferred;
  }

  /** A value with leading zeros, if only such values keep this key from being a number. */
  Optional<String> paddedNumber() {
    return texts.stream().allMatch(text -> text.matches("\\d+"))
        ? texts.stream().filter(text -> text.matches("0.+")).min(Comparator.naturalOrder())
        : Optional.empty();
  }

  int distinctValues() {
    return Math.max(1, texts.size());
  }

  /** Whether one such folder lies in another, so that a folder's value may not be its files'. */
  boolean nestsInItself() {
    return nestsInItself;
  }

  /** A type must print each value as it was written, so {@code 007} and {@code 1.10} are text. */
  private DataType including(String text) {
    for (DataType type : inferred == null ? INFERRED : List.of(inferred)) {
      if (text.equals(respelt(type, text))) {
        return type;
      }
    }
    return DataType.VARCHAR;
  }

  /** Whether a cast of the text succeeds without dropping a fraction or a time of day. */
  private boolean holds(DataType type, String text) {
    String cast = respelt(type, text);
    if (cast == null || cast.equals(text)) {
      return cast != null;
    }
    DataType finer = Coercion.isExact(type) ? DataType.DOUBLE : DataType.TIMESTAMP;
    return !(Coercion.isExact(type) || type.equals(DataType.DATE))
        || Objects.equals(respelt(finer, text), respelt(finer, cast));
  }

  private @Nullable String respelt(DataType type, String text) {
    Object value = RangefoldException.unlessDataError(() -> Conversions.convert(text, type, zone));
    return value == null ? null : TextForm.format(type, value, zone);
  }
}
