package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.parquet.ParquetField.Kind;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Splits a batch of a column into the entries of its leaves. {@link NestedReader} undoes that. */
final class Shredder {
  private final int rows;
  private final Reservation memory;
  private final List<Leaf> leaves = new ArrayList<>();
  private final Text view = new Text();

  /** A field, with the repetition level of its later elements and the leaves under it. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or printed.
  private record Node(
      Kind kind, int definition, int repetition, NestedCodec codec, Node[] parts, Leaf[] leaves) {}

  private Shredder(int rows, Reservation memory) {
    this.rows = rows;
    this.memory = memory;
  }

  /** The stripes of each of a field's leaves. */
  static List<List<Stripe>> shred(ParquetField field, Column column, int rows, Reservation memory) {
    if (field.kind() == Kind.LEAF) {
      return List.of(List.of(Stripe.of(column, rows)));
    }
    Shredder shredder = new Shredder(rows, memory);
    Node top = shredder.node(field, new NestedCodec(field.type()), 0);
    shredder.addRows(top, column);
    return shredder.leaves.stream().map(Leaf::finish).toList();
  }

  private Node node(ParquetField field, NestedCodec codec, int lists) {
    int first = leaves.size();
    if (field.kind() == Kind.LEAF) {
      leaves.add(new Leaf(codec.type().layout()));
    }
    int repetition = field.kind() == Kind.STRUCT ? lists : lists + 1;
    Node[] parts = new Node[field.parts().size()];
    Arrays.setAll(parts, i -> node(field.parts().get(i), codec.part(i), repetition));
    Leaf[] below = leaves.subList(first, leaves.size()).toArray(Leaf[]::new);
    return new Node(field.kind(), field.definition(), repetition, codec, parts, below);
  }

  private void addRows(Node top, Column column) {
    Dictionary values = column.dictionary();
    int[] codes = new int[rows];
    Arrays.setAll(codes, row -> (int) column.words()[row]);
    values.fetch(codes, rows, new int[rows]);
    for (int row = 0; row < rows; row++) {
      if (column.isNull(row)) {
        addAbsent(top, 0, top.definition - 1);
      } else {
        addContents(top, values.bytes(), values.start(codes[row]), values.end(codes[row]), 0);
      }
    }
  }

  /** Adds the part at a place, and returns where it ends. */
  private int add(Node node, byte[] bytes, int at, int repetition) {
    if (NestedCodec.isNull(bytes, at)) {
      addAbsent(node, repetition, node.definition - 1);
      return node.codec.skip(bytes, at);
    } else if (node.kind == Kind.LEAF) {
      Leaf leaf = node.leaves[0];
      node.codec.addTo(leaf.values, bytes, at, view);
      leaf.add(repetition, node.definition);
      return node.codec.skip(bytes, at);
    }
    int end = addContents(node, bytes, NestedCodec.contents(at), bytes.length, repetition);
    return node.codec.afterContents(end);
  }

  /** Adds the parts of a nested value, which end by {@code limit}, and returns where they do. */
  private int addContents(Node node, byte[] bytes, int from, int limit, int repetition) {
    int at = from;
    if (node.kind == Kind.STRUCT) {
      for (Node field : node.parts) {
        at = add(field, bytes, at, repetition);
      }
      return at;
    }
    while (at < limit && !NestedCodec.endsList(bytes, at)) {
      at = add(node.parts[0], bytes, at, at == from ? repetition : node.repetition);
    }
    if (at == from) {
      addAbsent(node, repetition, node.definition);
    }
    return at;
  }

  private static void addAbsent(Node node, int repetition, int definition) {
    for (Leaf leaf : node.leaves) {
      leaf.add(repetition, definition);
    }
  }

  private final class Leaf {
    private final Layout layout;
    private final List<Stripe> stripes = new ArrayList<>();
    private final byte[] repetitions = new byte[Batch.MAX_ROWS];
    private final byte[] definitions = new byte[Batch.MAX_ROWS];
    private ColumnBuilder values;
    private int entries;

    Leaf(Layout layout) {
      this.layout = layout;
      this.values = new ColumnBuilder(layout, rows);
    }

    /** Adds an entry, after its value if it has one. */
    void add(int repetition, int definition) {
      repetitions[entries] = (byte) repetition;
      definitions[entries++] = (byte) definition;
      if (entries == Batch.MAX_ROWS) {
        cut();
        values = new ColumnBuilder(layout, Batch.MAX_ROWS);
      }
    }

    List<Stripe> finish() {
      if (entries > 0) {
        cut();
      }
      return stripes;
    }

    private void cut() {
      memory.checkCancelled();
      memory.grow((layout.rowBytes() + 2L) * Math.max(rows, entries) + values.textBytes());
      stripes.add(
          new Stripe(
              values.build(),
              values.rows(),
              entries,
              Arrays.copyOf(repetitions, entries),
              Arrays.copyOf(definitions, entries)));
      entries = 0;
    }
  }
}
