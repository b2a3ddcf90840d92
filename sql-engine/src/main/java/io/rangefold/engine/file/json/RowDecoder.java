package io.rangefold.engine.file.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import io.rangefold.engine.catalog.ColumnPath;
import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.JsonDecoder;
import io.rangefold.runtime.value.JsonKeys;
import io.rangefold.runtime.value.JsonReader;
import io.rangefold.runtime.value.NestedColumns;
import io.rangefold.runtime.value.Text;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into batches, for one thread. It converts only the columns and the fields of
 * STRUCTs that a scan asks for, and passes over the rest.
 */
final class RowDecoder {
  /**
   * A batch ends early once its nested values, which can be far longer than their JSON, take this.
   */
  private static final int MAX_NESTED_BYTES = 16 << 20;

  private final JsonSchema schema;
  private final List<ColumnPath> columns;
  private final ZoneId zone;
  private final Text buffers;
  private final Reservation held;
  private final List<Leaf> leaves = new ArrayList<>();
  private final Leaf[] nested;
  private final Branch row;
  private final Consumer<JsonReader> record;

  /** Where the values at one place in the records go. */
  private sealed interface Target {
    void add(JsonReader in);

    void addNull();

    /** The column of the field that some names lead to from here. */
    Column build(List<String> names, int rows);
  }

  RowDecoder(JsonSchema schema, List<ColumnPath> columns, ZoneId zone, Reservation memory) {
    this.schema = schema;
    this.columns = columns;
    this.zone = zone;
    buffers = new Text(memory);
    held = memory.child();
    @Nullable Target[] targets = new Target[schema.fields().size()];
    Map<Integer, List<List<String>>> wanted =
        columns.stream()
            .collect(
                Collectors.groupingBy(
                    ColumnPath::column,
                    Collectors.mapping(ColumnPath::fields, Collectors.toList())));
    wanted.forEach(
        (i, paths) ->
            targets[i] = target(schema.fields().get(i).type(), schema.modes().get(i), paths));
    row =
        new Branch(
            null,
            new JsonKeys(schema.keys(), schema.ignoresCase()),
            targets,
            JsonDecoder.Mode.STRICT);
    nested = leaves.stream().filter(leaf -> leaf.type.isNested()).toArray(Leaf[]::new);
    Target whole = targets[0];
    record = !schema.keys().isEmpty() ? row::add : whole != null ? whole::add : JsonReader::skip;
  }

  /** Reads up to so many records, and returns how many. The last batch is no longer valid. */
  int read(JsonBlock block, int limit) {
    leaves.forEach(leaf -> leaf.values.clear());
    int rows = 0;
    while (rows < limit && nestedBytes() < MAX_NESTED_BYTES && block.next(record)) {
      rows++;
    }
    held.resize(leaves.stream().mapToLong(leaf -> leaf.values.textBytes()).sum());
    return rows;
  }

  Batch build(int rows) {
    return new Batch(
        rows,
        columns.stream()
            .map(path -> requireNonNull(row.targets[path.column()]).build(path.fields(), rows))
            .toArray(Column[]::new));
  }

  private long nestedBytes() {
    long bytes = 0;
    for (Leaf leaf : nested) {
      bytes += leaf.values.textLength();
    }
    return bytes;
  }

  private Target target(DataType type, JsonDecoder.Mode mode, List<List<String>> paths) {
    if (paths.contains(List.<String>of())) {
      Leaf leaf = new Leaf(type, mode);
      leaves.add(leaf);
      return leaf;
    }
    @Nullable Target[] targets = new Target[type.fields().size()];
    paths.stream()
        .collect(
            Collectors.groupingBy(
                path -> type.fieldIndex(path.get(0)),
                Collectors.mapping(path -> path.subList(1, path.size()), Collectors.toList())))
        .forEach((i, rests) -> targets[i] = target(type.part(i), mode, rests));
    return new Branch(
        type, new JsonKeys(type.fields().stream().map(Field::name).toList(), false), targets, mode);
  }

  /** A misfit in a type that was inferred from a sample has the statement start again. */
  private RangefoldException explain(RangefoldException failure, JsonDecoder.Mode mode) {
    return failure.code() == ErrorCode.INVALID_CAST && mode.isInferred() && schema.sampled()
        ? late(failure.reason(), "declare the column in types")
        : failure;
  }

  private static RangefoldException late(String problem, String otherFix) {
    return new RangefoldException(
        ErrorCode.INVALID_CAST,
        problem
            + ", which was inferred from the first records. Give sample_size = -1 to infer from all, or "
            + otherFix,
        new SampleTooSmall());
  }

  /** A value that is converted whole. */
  private final class Leaf implements Target {
    final DataType type;
    final JsonDecoder.Mode mode;
    final JsonDecoder decoder;
    final ColumnBuilder values;

    Leaf(DataType type, JsonDecoder.Mode mode) {
      this.type = type;
      this.mode = mode;
      decoder = new JsonDecoder(type, mode, zone, buffers);
      values = new ColumnBuilder(type.layout(), 1);
    }

    @Override
    public void add(JsonReader in) {
      try {
        decoder.add(in, values);
      } catch (RangefoldException e) {
        throw explain(e, mode);
      }
    }

    @Override
    public void addNull() {
      values.addNull();
    }

    @Override
    public Column build(List<String> names, int rows) {
      Column column = values.build();
      DataType at = type;
      for (String name : names) {
        column = new NestedColumns(at).fields(column, rows)[at.fieldIndex(name)];
        at = at.part(at.fieldIndex(name));
      }
      return column;
    }
  }

  /** An object of which only some keys are read: a STRUCT, or without a type the record itself. */
  private final class Branch implements Target {
    final @Nullable DataType type;
    final JsonKeys keys;
    final @Nullable Target[] targets;
    final int[] used;
    final JsonDecoder.Mode mode;

    Branch(
        @Nullable DataType type, JsonKeys keys, @Nullable Target[] targets, JsonDecoder.Mode mode) {
      this.type = type;
      this.keys = keys;
      this.targets = targets;
      this.mode = mode;
      used = IntStream.range(0, targets.length).filter(i -> targets[i] != null).toArray();
    }

    @Override
    public void add(JsonReader in) {
      keys.begin();
      if (in.token() == JsonToken.START_OBJECT) {
        addValues(in);
      } else if (in.token() != JsonToken.VALUE_NULL) {
        throw type != null
            ? explain(JsonDecoder.misfit(in, type), mode)
            : new RangefoldException(
                ErrorCode.INVALID_CAST,
                "The record is no object. Give records = false to read each record as one value");
      }
      addMissing();
    }

    @Override
    public void addNull() {
      keys.begin();
      addMissing();
    }

    @Override
    public Column build(List<String> names, int rows) {
      Target field = targets[requireNonNull(type).fieldIndex(names.get(0))];
      return requireNonNull(field).build(names.subList(1, names.size()), rows);
    }

    private void addValues(JsonReader in) {
      for (int index = keys.next(in); index != JsonKeys.END; index = keys.next(in)) {
        Target target = index == JsonKeys.UNKNOWN ? null : targets[index];
        if (target != null) {
          keys.checkNotRepeated(in);
          target.add(in);
        } else if (index != JsonKeys.UNKNOWN || skipsUnknown()) {
          in.skip();
        } else {
          String fix = "ignore_unknown = true to pass over such keys";
          throw schema.sampled()
              ? late("The key is not in the list of " + (type == null ? "columns" : "fields"), fix)
              : new RangefoldException(ErrorCode.INVALID_CAST, "The key is no column. Give " + fix);
        }
      }
    }

    /** Some fields of a STRUCT may be all that a sample showed, as they are for {@code s.*}. */
    private boolean skipsUnknown() {
      return schema.ignoresUnknown() || (type != null && !(mode.isInferred() && schema.sampled()));
    }

    private void addMissing() {
      for (int index : used) {
        if (!keys.wasSeen(index)) {
          requireNonNull(targets[index]).addNull();
        }
      }
    }
  }
}
