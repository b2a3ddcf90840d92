package io.rangefold.runtime.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DaysTest {
  @Test
  void agreesWithTheJdkOverAWholeEraAndTheRangeOfDate() {
    LongStream ends = LongStream.of(Integer.MIN_VALUE, Integer.MAX_VALUE);
    LongStream anywhere = new Random(1).ints(50_000).asLongStream();
    LongStream days =
        LongStream.concat(LongStream.range(-73_100, 73_100), LongStream.concat(ends, anywhere));
    assertThat(days.filter(day -> !agrees(day)).limit(5)).isEmpty();
  }

  private static boolean agrees(long day) {
    LocalDate date = LocalDate.ofEpochDay(day);
    return Days.civil(day)
            .equals(new Days.Civil(date.getYear(), date.getMonthValue(), date.getDayOfMonth()))
        && Days.of(date.getYear(), date.getMonthValue(), date.getDayOfMonth()) == day
        && Days.weekday(day) == date.getDayOfWeek().getValue()
        && Days.isoWeek(day) == date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)
        && Days.plusMonths(day, -13) == date.minusMonths(13).toEpochDay();
  }
}
