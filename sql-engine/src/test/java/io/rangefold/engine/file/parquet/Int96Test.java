package io.rangefold.engine.file.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.arrow.TimeScale;
import io.rangefold.runtime.type.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import org.junit.jupiter.api.Test;

class Int96Test {
  private static final String HIVES_END = "9999-12-31T23:59:59.999999999";

  @Test
  void hivesOpenEndIsTheLastMicrosecondOf9999() {
    assertThat(Instant.EPOCH.plus(word(HIVES_END, DataType.TIMESTAMP), ChronoUnit.MICROS))
        .isEqualTo("9999-12-31T23:59:59.999999Z");
  }

  @Test
  void theEndOfAnyOtherDayAsksForNanoseconds() {
    assertThatThrownBy(() -> word("9999-12-30T23:59:59.999999999", DataType.TIMESTAMP))
        .hasCauseInstanceOf(SampleTooSmall.class);
  }

  @Test
  void amongNanosecondsHivesOpenEndNamesTheOptionThatReadsIt() {
    assertThatThrownBy(() -> word(HIVES_END, DataType.TIMESTAMP_NS))
        .hasMessageContaining("floor_nanoseconds");
  }

  private static long word(String timestamp, DataType type) {
    LocalDateTime time = LocalDateTime.parse(timestamp);
    ByteBuffer stored =
        ByteBuffer.allocate(ParquetColumn.INT96_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(time.toLocalTime().toNanoOfDay())
            .putInt((int) time.getLong(JulianFields.JULIAN_DAY));
    return Int96.word(stored.array(), 0, new TimeScale("t", type, false));
  }
}
