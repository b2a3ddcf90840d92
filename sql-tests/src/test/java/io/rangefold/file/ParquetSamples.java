package io.rangefold.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Writes Parquet files entry by entry, in layouts that neither we nor DuckDB write. */
final class ParquetSamples {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<SchemaElement> schema = new ArrayList<>();
  private final List<ColumnChunk> chunks = new ArrayList<>();
  private final Iterator<String> words;
  private final Iterator<String> leaves;
  private final Encoding levels;

  private ParquetSamples(String schema, Encoding levels, String... leaves) {
    this.words = List.of(schema.strip().split("\\s+")).iterator();
    this.leaves = List.of(leaves).iterator();
    this.levels = levels;
  }

  /**
   * A file of one row group, whose leaves are integers.
   *
   * @param schema such as {@code optional a:LIST { repeated b ; }}
   * @param leaves for each, pages with {@code |} between them. An entry is a repetition level, a
   *     definition level and any value, such as {@code 0,1,5}; {@code *3} after it repeats it.
   */
  static byte[] of(String schema, int rows, Encoding levels, String... leaves) throws IOException {
    return new ParquetSamples(schema + " }", levels, leaves).write(rows);
  }

  private byte[] write(int rows) throws IOException {
    byte[] magic = "PAR1".getBytes(US_ASCII);
    out.write(magic);
    addGroup(new SchemaElement("schema"), 0, 0);
    int start = out.size();
    Util.writeFileMetaData(
        new FileMetaData(1, schema, rows, List.of(new RowGroup(chunks, start, rows))), out);
    out.write(integer(out.size() - start));
    out.write(magic);
    return out.toByteArray();
  }

  private void addGroup(SchemaElement group, int repetition, int definition) throws IOException {
    schema.add(group);
    for (String word = words.next(); !word.equals("}"); word = words.next()) {
      String[] name = words.next().split(":", -1);
      SchemaElement element =
          new SchemaElement(name[0])
              .setRepetition_type(FieldRepetitionType.valueOf(word.toUpperCase(Locale.ROOT)));
      if (name.length > 1) {
        element.setConverted_type(ConvertedType.valueOf(name[1]));
      }
      group.setNum_children(group.getNum_children() + 1);
      int repeats = repetition + (word.equals("repeated") ? 1 : 0);
      int defines = definition + (word.equals("required") ? 0 : 1);
      if (words.next().equals("{")) {
        addGroup(element, repeats, defines);
      } else {
        schema.add(element.setType(Type.INT32));
        addChunk(repeats, defines);
      }
    }
  }

  private void addChunk(int repetition, int definition) throws IOException {
    int start = out.size();
    long total = 0;
    for (String page : leaves.next().split("\\|", -1)) {
      List<int[]> runs = Stream.of(page.strip().split(" ")).map(ParquetSamples::run).toList();
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      addLevels(runs, 1, repetition, body);
      addLevels(runs, 2, definition, body);
      for (int[] run : runs) {
        for (int i = 0; run.length > 3 && i < run[0]; i++) {
          body.write(integer(run[3]));
        }
      }
      int count = runs.stream().mapToInt(run -> run[0]).sum();
      Util.writePageHeader(
          new PageHeader(PageType.DATA_PAGE, body.size(), body.size())
              .setData_page_header(new DataPageHeader(count, Encoding.PLAIN, levels, levels)),
          out);
      body.writeTo(out);
      total += count;
    }
    int size = out.size() - start;
    ColumnMetaData chunk =
        new ColumnMetaData(
            Type.INT32,
            List.of(),
            List.of(),
            CompressionCodec.UNCOMPRESSED,
            total,
            size,
            size,
            start);
    chunks.add(new ColumnChunk(0).setMeta_data(chunk));
  }

  /** How often an entry comes, and then its numbers. */
  private static int[] run(String entry) {
    String[] parts = entry.split("\\*", -1);
    String numbers = (parts.length > 1 ? parts[1] : "1") + "," + parts[0];
    return Stream.of(numbers.split(",")).mapToInt(Integer::parseInt).toArray();
  }

  private void addLevels(List<int[]> runs, int kind, int greatest, ByteArrayOutputStream body)
      throws IOException {
    if (greatest > 0 && levels == Encoding.BIT_PACKED) {
      int width = Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
      StringBuilder bits = new StringBuilder();
      runs.forEach(
          run ->
              bits.append(
                  Integer.toBinaryString(run[kind] | 1 << width).substring(1).repeat(run[0])));
      bits.append("0000000");
      for (int at = 0; at + Byte.SIZE <= bits.length(); at += Byte.SIZE) {
        body.write(Integer.parseInt(bits, at, at + Byte.SIZE, 2));
      }
    } else if (greatest > 0) {
      ByteArrayOutputStream encoded = new ByteArrayOutputStream();
      for (int[] run : runs) {
        for (long header = 2L * run[0]; header > 0; header >>>= 7) {
          encoded.write((int) ((header & 0x7F) | (header > 0x7F ? 0x80 : 0)));
        }
        encoded.write(run[kind]);
      }
      body.write(integer(encoded.size()));
      encoded.writeTo(body);
    }
  }

  private static byte[] integer(int value) {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array();
  }
}
