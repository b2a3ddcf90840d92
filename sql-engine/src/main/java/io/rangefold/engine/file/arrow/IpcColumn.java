package io.rangefold.engine.file.arrow;

import io.rangefold.runtime.arrow.ArrowField;
import java.util.List;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** A top-level column of a file, and where its arrays begin in a record batch. */
record IpcColumn(ArrowField field, Place place) {
  /**
   * What precedes an array in a record batch.
   *
   * @param views arrays of views, each of which has as many further buffers as the batch says
   * @param unions unions and run-end arrays, each of which has a further buffer, of validity,
   *     before metadata version 5
   */
  record Place(int nodes, int buffers, int views, int unions) {
    static final Place FIRST = new Place(0, 0, 0, 0);

    /** The place of the first child of an array that lies here. */
    Place within(ArrowType type) {
      boolean isUnion = type instanceof ArrowType.Union || type instanceof ArrowType.RunEndEncoded;
      return new Place(
          nodes + 1,
          buffers + TypeLayout.getTypeBufferCount(type),
          views + (isView(type) ? 1 : 0),
          unions + (isUnion ? 1 : 0));
    }

    /** The place of what follows a field that lies here. */
    Place after(ArrowField field) {
      Place place = within(field.stored());
      for (int i = 0; field.coding() == null && i < field.children().size(); i++) {
        place = place.after(field.children().get(i));
      }
      return place;
    }
  }

  static boolean isView(ArrowType type) {
    return type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView;
  }

  String name() {
    return field.name();
  }

  /** See {@link ArrowField#select}. */
  IpcColumn select(List<String> path) {
    return new IpcColumn(field.select(path), place);
  }
}
