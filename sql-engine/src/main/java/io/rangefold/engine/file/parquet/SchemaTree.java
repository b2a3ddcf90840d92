package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.SchemaLimits;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.engine.file.parquet.ParquetField.Kind;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields in a footer's schema, which is a tree in depth-first order. Lists and maps
 * follow the rules of LogicalTypes.md in the format's specification, with those for older files.
 */
final class SchemaTree {
  private final FileMetaData footer;
  private final CreatedBy.Trust trust;
  private final Iterator<SchemaElement> elements;
  private final List<ParquetColumn> columns = new ArrayList<>();
  private final List<ParquetField> fields;
  private int count;

  /** An element, with the levels that it and its ancestors add up to. */
  private record Node(
      SchemaElement element, int definition, List<Node> children, @Nullable ParquetColumn column) {
    String name() {
      return element.getName();
    }

    boolean isRepeated() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    /** Whether it has the shape of a list or a map. */
    boolean hasOneRepeatedChild() {
      return children.size() == 1 && children.get(0).isRepeated();
    }
  }

  SchemaTree(FileMetaData footer) {
    this.footer = footer;
    this.trust = CreatedBy.trust(footer.getCreated_by());
    this.elements = footer.getSchema().iterator();
    this.fields =
        fieldsOf(children(elements.next(), List.of(), 0, 0)).stream()
            .map(SchemaTree::withinDepth)
            .toList();
  }

  /** The top-level fields. */
  List<ParquetField> fields() {
    return fields;
  }

  /** All the leaves, each of which has a chunk in every row group. */
  List<ParquetColumn> columns() {
    return columns;
  }

  private List<Node> children(
      SchemaElement parent, List<String> path, int definition, int repetition) {
    List<Node> children = new ArrayList<>();
    while (children.size() < parent.getNum_children()) {
      SchemaLimits.check(++count, path.size());
      SchemaElement element = elements.next();
      List<String> own = Stream.concat(path.stream(), Stream.of(element.getName())).toList();
      int repeats = element.getRepetition_type() == FieldRepetitionType.REPEATED ? 1 : 0;
      int defines = element.getRepetition_type() == FieldRepetitionType.OPTIONAL ? 1 : repeats;
      children.add(node(element, own, definition + defines, repetition + repeats));
    }
    return children;
  }

  private Node node(SchemaElement element, List<String> path, int definition, int repetition) {
    if (element.getNum_children() > 0 || !element.isSetType()) {
      return new Node(element, definition, children(element, path, definition, repetition), null);
    }
    int leaf = columns.size();
    boolean ordered =
        leaf < footer.getColumn_ordersSize()
            && footer.getColumn_orders().get(leaf).isSetTYPE_ORDER();
    ParquetColumn column =
        new ParquetColumn(
            element, path, leaf, definition, repetition, trust, ordered, Meaning.of(element));
    columns.add(column);
    return new Node(element, definition, List.of(), column);
  }

  private static List<ParquetField> fieldsOf(List<Node> nodes) {
    Iterator<String> names =
        new UniqueColumnNames(nodes.stream().map(Node::name).toList()).list().iterator();
    return nodes.stream().map(node -> fieldOf(node).withName(names.next())).toList();
  }

  /** A repeated node that no annotation explains is a list that is never NULL. */
  private static ParquetField fieldOf(Node node) {
    return node.isRepeated()
        ? nested(node, Kind.LIST, node.definition - 1, List.of(valueOf(node)))
        : valueOf(node);
  }

  /** One of a node's values, whether or not it is repeated. */
  private static ParquetField valueOf(Node node) {
    LogicalType logical = node.element.getLogicalType();
    ConvertedType converted = node.element.getConverted_type();
    if (node.column != null) {
      return node.column.meaning() == null
          ? unreadable(node)
          : new ParquetField(node.name(), Kind.LEAF, node.definition, List.of(), node.column, "");
    } else if (converted == ConvertedType.LIST || (logical != null && logical.isSetLIST())) {
      return node.hasOneRepeatedChild() ? listOf(node) : unreadable(node);
    } else if (converted == ConvertedType.MAP
        || (logical != null && logical.isSetMAP())
        || (converted == ConvertedType.MAP_KEY_VALUE && node.hasOneRepeatedChild())) {
      return node.hasOneRepeatedChild() ? mapOf(node) : unreadable(node);
    }
    return node.children.isEmpty()
            || (logical != null && logical.isSet() && !logical.isSetUNKNOWN())
        ? unreadable(node)
        : structOf(node);
  }

  /** In older files, the repeated node is the element itself, and not a wrapper around it. */
  private static ParquetField listOf(Node list) {
    Node repeated = list.children.get(0);
    boolean isElement =
        repeated.children.size() != 1
            || repeated.hasOneRepeatedChild()
            || repeated.name().equals("array")
            || repeated.name().equals(list.name() + "_tuple");
    ParquetField element = valueOf(isElement ? repeated : repeated.children.get(0));
    return nested(list, Kind.LIST, list.definition, List.of(element));
  }

  /** A map without values is the list of its keys. */
  private static ParquetField mapOf(Node map) {
    Node entry = map.children.get(0);
    return switch (entry.children.size()) {
      case 1 -> nested(map, Kind.LIST, map.definition, fieldsOf(entry.children));
      case 2 -> nested(map, Kind.MAP, map.definition, List.of(structOf(entry)));
      default -> unreadable(map);
    };
  }

  private static ParquetField structOf(Node node) {
    return nested(node, Kind.STRUCT, node.definition, fieldsOf(node.children));
  }

  private static ParquetField nested(
      Node node, Kind kind, int definition, List<ParquetField> parts) {
    return new ParquetField(node.name(), kind, definition, parts, null, kind.name());
  }

  private static ParquetField withinDepth(ParquetField field) {
    return field.depth() <= DataType.MAX_DEPTH
        ? field
        : unreadable(
            field.name(), "%s of more than %d levels".formatted(field.kind(), DataType.MAX_DEPTH));
  }

  private static ParquetField unreadable(Node node) {
    SchemaElement element = node.element;
    ConvertedType converted = element.getConverted_type();
    if (converted == ConvertedType.DECIMAL) {
      return unreadable(
          node.name(), "DECIMAL(%d, %d)".formatted(element.getPrecision(), element.getScale()));
    }
    String type = String.valueOf(converted == null ? element.getType() : converted);
    if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
      type = element.getLogicalType().getSetField().getFieldName();
    } else if (converted == null && node.column == null) {
      type = "STRUCT without fields";
    }
    boolean malformed = type.equals("LIST") || type.equals("MAP");
    return unreadable(node.name(), malformed ? type + " in an unknown layout" : type);
  }

  private static ParquetField unreadable(String name, String type) {
    return new ParquetField(name, Kind.UNREADABLE, 0, List.of(), null, type);
  }
}
