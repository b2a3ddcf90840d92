package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.ParallelLines;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes CSV that reads back the same. The parts of a group are spelt in parallel. */
public final class CsvOutput implements BatchWriter {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Query query;
  private final List<DataType> types;
  private final CsvSyntax syntax;
  private final char delimiter;
  private final OutputStream out;

  /** For an encoding other than that in which text is held. */
  private final @Nullable Writer encoder;

  private boolean started;
  private boolean endsWithBlankRow;

  /** What is held back of a single column: its last line with text, and the line ends after it. */
  private String lastLine = "";

  private long lineEnds;

  private CsvOutput(
      Query query, List<Field> fields, CsvSyntax syntax, char delimiter, OutputStream out)
      throws IOException {
    this.query = query;
    this.types = Field.types(fields);
    this.syntax = syntax;
    this.delimiter = delimiter;
    this.out = out;
    this.encoder =
        syntax.encoding().equals(UTF_8)
            ? null
            : new OutputStreamWriter(out, syntax.encoding().newEncoder());

    if (syntax.header().orElse(true)) {
      Column[] names =
          fields.stream()
              .map(field -> Values.column(DataType.VARCHAR, field.name()))
              .toArray(Column[]::new);
      List<DataType> texts = Collections.nCopies(names.length, DataType.VARCHAR);
      emitLines(spell(texts, List.of(new Batch(1, names)), true, query.memory()));
    }
  }

  /** Reads the options, of which the delimiter defaults to a tab in a file named so. */
  public static BatchWriter.Factory factory(String fileName, FileOptions options) {
    CsvSyntax syntax = CsvSyntax.of(options);
    char delimiter =
        syntax.delimiter().orElse(fileName.matches("(?is).*\\.tsv(\\.gz)?") ? '\t' : ',');
    if (syntax.quote() == Dialect.NO_QUOTE) {
      throw FileOptions.invalid("quote", "one character when writing");
    } else if (syntax.nullTexts().size() > 1) {
      throw FileOptions.invalid("nullstr", "one text when writing");
    } else if (!syntax.encoding().canEncode()) {
      throw FileOptions.invalid("encoding", "one that can be written");
    } else if (("\r\n" + delimiter + syntax.quote())
        .chars()
        .anyMatch(special -> syntax.nullText().indexOf(special) >= 0)) {
      throw FileOptions.invalid("nullstr", "free of delimiters, quotes and line breaks");
    }
    return (query, fields, out) ->
        new CsvOutput(query, fields, syntax, delimiter, syntax.coding().compress(fileName, out));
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
              (part, first, held) -> spell(types, part, first && !started, held));
      for (Text each : lines) {
        emitLines(each);
      }
    }
    Batch last = group.get(group.size() - 1);
    endsWithBlankRow =
        syntax.nullText().isEmpty()
            && Arrays.stream(last.columns()).allMatch(cell -> cell.isNull(last.rows() - 1));
  }

  /**
   * Two blank rows at the end would pass for padding, and are marked in a way that other readers
   * ignore: the last has no line end or, in one column, the value before them is in quotes.
   */
  @Override
  public void finish() throws IOException {
    if (types.size() > 1) {
      emit(new Text().append(started && !endsWithBlankRow ? "\n" : ""));
    } else {
      String quote = String.valueOf(syntax.quote());
      if (lineEnds > 2 && !lastLine.isEmpty() && !lastLine.endsWith(quote)) {
        lastLine = quote + lastLine + quote;
      }
      release();
    }
    (encoder == null ? out : encoder).close();
  }

  private Text spell(
      List<DataType> columns, List<Batch> batches, boolean startsFile, Reservation memory) {
    return new Lines(columns, syntax, delimiter, query.options().timeZone(), memory)
        .spell(batches, startsFile);
  }

  /** Writes lines, of which the last has no line end yet. */
  private void emitLines(Text lines) throws IOException {
    if (types.size() > 1) {
      emit(new Text().append(started ? "\n" : ""));
      emit(lines);
    } else {
      holdBack(lines.bytes(), lines.start(), lines.end());
    }
    started = true;
  }

  private void holdBack(byte[] lines, int from, int to) throws IOException {
    int end = to;
    while (end > from && lines[end - 1] == '\n') {
      end--;
    }
    int start = end;
    while (start > from && lines[start - 1] != '\n') {
      start--;
    }
    if (end > from) {
      release();
      emit(new Text().view(lines, from, start));
      lastLine = new String(lines, start, end - start, UTF_8);
    }
    lineEnds += to - end + 1;
  }

  private void release() throws IOException {
    emit(new Text().append(lastLine));
    while (lineEnds > 0) {
      int count = (int) Math.min(lineEnds, BUFFER_BYTES);
      emit(new Text().append("\n".repeat(count)));
      lineEnds -= count;
    }
  }

  private void emit(Text text) throws IOException {
    try {
      if (encoder == null) {
        out.write(text.bytes(), text.start(), text.length());
      } else {
        encoder.write(text.toString());
      }
    } catch (CharacterCodingException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ENCODING,
          "a value has a character that the encoding " + syntax.encoding() + " lacks");
    }
  }
}
