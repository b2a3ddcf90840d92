package io.rangefold.engine.file.json;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.ParallelLines;
import io.rangefold.engine.file.format.TextCoding;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.JsonEncoder;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Zone;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Writes each row as an object on a line of its own. The parts of a group are encoded in parallel.
 */
public final class JsonOutput implements BatchWriter {

  private final Query query;
  private final List<Field> fields;
  private final boolean array;
  private final OutputStream out;
  private boolean started;

  private JsonOutput(Query query, List<Field> fields, boolean array, OutputStream out) {
    this.query = query;
    this.fields = fields;
    this.array = array;
    this.out = out;
  }

  public static BatchWriter.Factory factory(String fileName, FileOptions options) {
    TextCoding coding = TextCoding.of(options);
    if (!coding.charset().equals(StandardCharsets.UTF_8)) {
      throw FileOptions.invalid("encoding", "UTF-8 when writing JSON");
    }
    boolean array = options.flag("array").orElse(false);
    return (query, fields, out) ->
        new JsonOutput(query, fields, array, coding.compress(fileName, out));
  }

  @Override
  public int groupRows() {
    return ParallelLines.groupRows(query);
  }

  @Override
  public void write(List<Batch> group) throws IOException {
    try (Reservation memory = query.memory().child()) {
      Text[] lines =
          ParallelLines.encode(
              query,
              group,
              memory,
              (part, first, held) -> encode(part, first && !started, new Text(held)));
      for (Text each : lines) {
        out.write(each.bytes(), each.start(), each.length());
      }
    }
    started = true;
  }

  @Override
  public void finish() throws IOException {
    out.write((!array ? "" : started ? "\n]\n" : "[]\n").getBytes(StandardCharsets.UTF_8));
    out.close();
  }

  private Text encode(List<Batch> batches, boolean startsFile, Text lines) {
    Zone zone = new Zone(query.options().timeZone());
    JsonEncoder[] encoders = new JsonEncoder[fields.size()];
    Arrays.setAll(
        encoders, i -> new JsonEncoder(new NestedCodec(fields.get(i).type()), zone, lines));
    Text[] keys = new Text[fields.size()];
    Arrays.setAll(
        keys,
        i ->
            new Text()
                .appendByte(i == 0 ? '{' : ',')
                .append(JsonEncoder.key(fields.get(i).name())));
    for (Batch batch : batches) {
      query.checkCancelled();
      for (int row = 0; row < batch.rows(); row++) {
        if (array) {
          lines.append(startsFile && lines.length() == 0 ? "[\n" : ",\n");
        }
        for (int i = 0; i < encoders.length; i++) {
          encoders[i].append(batch.column(i), row, lines.append(keys[i]));
        }
        lines.append(array ? "}" : "}\n");
      }
    }
    return lines;
  }
}
