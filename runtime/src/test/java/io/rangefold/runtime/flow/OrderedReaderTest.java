package io.rangefold.runtime.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OrderedReaderTest {
  private static final List<DataType> TYPES = List.of(DataType.BIGINT);

  private final Query query = new Query(QueryOptions.defaults().withThreads(4), new Cancellation());

  @AfterEach
  void close() {
    query.close();
  }

  @Test
  void rowsKeepTheirOrderAcrossMorselsAndPhases() {
    Operator union =
        new UnionAll(
            List.of(
                new Series(TYPES, 0, 1, 700_000),
                new Series(TYPES, 0, 1, 0),
                new Series(TYPES, 700_000, 1, 300_000)));

    assertThat(read(union.open(query))).isEqualTo(LongStream.range(0, 1_000_000).toArray());
  }

  @Test
  void morselsThatGiveNothingLeaveTheOrderAlone() {
    Source sparse = staged(batch -> batch.column(0).words()[0] % (97 * 1024) == 0 ? batch : null);

    assertThat(read(sparse))
        .isEqualTo(LongStream.range(0, 5_000_000).filter(i -> i / 1024 % 97 == 0).toArray());
  }

  @Test
  void theFirstBatchCostsOnlyItself() {
    AtomicInteger made = new AtomicInteger();
    Stage counting =
        batch -> {
          made.incrementAndGet();
          return batch;
        };

    assertThat(new OrderedReader(query, staged(counting)).next().rows()).isEqualTo(Batch.MAX_ROWS);
    assertThat(made).hasValue(1);
  }

  @Test
  void aBadValueFailsTheReaderOnlyOnceItGetsThatFar() {
    OrderedReader reader =
        new OrderedReader(
            query,
            staged(
                batch -> {
                  if (batch.column(0).words()[0] >= 100 * 1024) {
                    throw new RangefoldException(ErrorCode.DIVISION_BY_ZERO, "bad");
                  }
                  return batch;
                }));
    for (int i = 0; i < 100; i++) {
      assertThat(reader.next().column(0).words()[0]).isEqualTo(i * 1024L);
    }

    assertThatThrownBy(reader::next).hasMessage("bad");
  }

  @Test
  void aLimitEndsASeriesThatCouldNeverBeReadWhole() {
    Operator limit = new Limit(new Series(TYPES, 0, 1, Long.MAX_VALUE), q -> 100_000, q -> 3);

    assertThat(read(limit.open(query))).containsExactly(100_000, 100_001, 100_002);
  }

  private Source staged(Stage stage) {
    return new StreamingSource(query, new Series(TYPES, 0, 1, 5_000_000).open(query)) {
      @Override
      protected Stage newStage() {
        return stage;
      }
    };
  }

  private long[] read(Source source) {
    LongStream.Builder words = LongStream.builder();
    OrderedReader reader = new OrderedReader(query, source);
    for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
      for (int row = 0; row < batch.rows(); row++) {
        words.add(batch.column(0).words()[row]);
      }
    }
    return words.build().toArray();
  }
}
