package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.List;

/**
 * {@link Leaders} with a small constant count, for a grouping that then need not keep its rows. The
 * state is the best rows so far, best first, each as the encoded parts of its values.
 */
public record FewLeaders(Leaders leaders, int limit) implements AggregateFunction {
  /** A row is inserted in linear time, so longer lists are better made by selection. */
  public static final int MAX_LIMIT = 32;

  @Override
  public DataType resultType() {
    return leaders.resultType();
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(DataType.VARBINARY);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return holdsText()
        ? new LeaderSlots(leaders, limit, memory)
        : new WordLeaderSlots(leaders, limit, memory);
  }

  @Override
  public long slotBytes() {
    return holdsText()
        ? LeaderSlots.SLOT_BYTES
        : (long) Long.BYTES * WordLeaderSlots.slotWords(leaders, limit);
  }

  @Override
  public boolean holdsText() {
    return !leaders.valueTypes().stream().allMatch(DataType::isOneWord);
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    if (leaders.valueTypes().size() == 1) {
      return states[0];
    }
    NestedCodec key = new NestedCodec(leaders.valueTypes().get(0));
    NestedCodec value = new NestedCodec(leaders.valueTypes().get(1));
    ColumnBuilder results = new ColumnBuilder(resultType().layout(), count);
    Text rows = new Text();
    Text list = new Text();
    for (int i = 0; i < count; i++) {
      if (states[0].isNull(i)) {
        results.addNull();
        continue;
      }
      rows.view(states[0].dictionary(), states[0].words()[i]);
      list.clear();
      for (int at = rows.start(); at < rows.end(); ) {
        int from = key.skip(rows.bytes(), at);
        at = value.skip(rows.bytes(), from);
        list.append(rows.bytes(), from, at);
      }
      results.addBytes(list.bytes(), list.start(), list.end());
    }
    return results.build();
  }
}
