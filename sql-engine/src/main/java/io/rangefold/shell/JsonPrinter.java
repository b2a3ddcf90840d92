package io.rangefold.shell;

import io.rangefold.engine.client.RowCursor;
import io.rangefold.runtime.value.JsonEncoder;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Zone;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Prints an array of objects, one to a line. */
final class JsonPrinter {
  private JsonPrinter() {}

  static void print(RowCursor rows, Writer out) throws IOException {
    List<Text> keys = rows.fields().stream().map(field -> JsonEncoder.key(field.name())).toList();
    Text line = new Text();
    List<JsonEncoder> encoders =
        rows.fields().stream()
            .map(
                field ->
                    new JsonEncoder(new NestedCodec(field.type()), new Zone(rows.timeZone()), line))
            .toList();
    out.write('[');
    while (rows.next()) {
      line.clear().append(rows.rowsRead() == 1 ? "{" : ",\n{");
      for (int i = 0; i < keys.size(); i++) {
        line.append(i == 0 ? "" : ",").append(keys.get(i));
        encoders.get(i).append(rows.columns()[i].column(), rows.row(), line);
      }
      out.write(line.appendByte('}').toString());
    }
    out.write("]\n");
  }
}
