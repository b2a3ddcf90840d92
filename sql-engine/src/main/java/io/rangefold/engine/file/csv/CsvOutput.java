package io.rangefold.engine.file.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Zone;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes CSV that reads back the same. Each value is spelt as a cast to VARCHAR spells it. */
public final class CsvOutput implements BatchWriter {
  private static final int BUFFER_BYTES = 1 << 16;

  private final List<DataType> types;
  private final CsvSyntax syntax;
  private final char delimiter;
  private final ZoneId zoneId;
  private final Zone zone;
  private final Writer out;
  private final StringWriter pending = new StringWriter();
  private final CsvWriter csv;
  private final Text text = new Text();

  /** Whether the cell that is being written stands for NULL. */
  private boolean writingNull;

  private boolean endsWithBlankRow;

  private CsvOutput(
      Query query, List<Field> fields, CsvSyntax syntax, char delimiter, OutputStream stream) {
    this.types = Field.types(fields);
    this.syntax = syntax;
    this.delimiter = delimiter;
    this.zoneId = query.options().timeZone();
    this.zone = new Zone(zoneId);
    this.out = new OutputStreamWriter(stream, syntax.encoding().newEncoder());
    this.csv =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .quoteCharacter(syntax.quote())
            .commentCharacter(CsvSyntax.NO_DELIMITER)
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new Quoting())
            .build(pending);
    if (syntax.header().orElse(true)) {
      csv.writeRecord(fields.stream().map(Field::name).toList());
    }
  }

  /** Reads the options, of which the delimiter defaults to a tab in a file named so. */
  public static BatchWriter.Factory factory(String fileName, FileOptions options) {
    CsvSyntax syntax = CsvSyntax.of(options);
    char delimiter =
        syntax.delimiter().orElse(fileName.matches("(?is).*\\.tsv(\\.gz)?") ? '\t' : ',');
    if (syntax.quote() == CsvSyntax.NO_QUOTE) {
      throw FileOptions.invalid("quote", "one character when writing");
    } else if (!syntax.encoding().canEncode()) {
      throw FileOptions.invalid("encoding", "one that can be written");
    } else if (("\r\n" + delimiter + syntax.quote())
        .chars()
        .anyMatch(special -> syntax.nullText().indexOf(special) >= 0)) {
      throw FileOptions.invalid("nullstr", "free of delimiters, quotes and line breaks");
    }
    return (query, fields, out) ->
        new CsvOutput(
            query,
            fields,
            syntax,
            delimiter,
            syntax.isGzip(fileName) ? new GZIPOutputStream(out, BUFFER_BYTES) : out);
  }

  @Override
  public void write(Batch batch) throws IOException {
    emit(endsWithBlankRow ? "\n" : "");
    for (int row = 0; row < batch.rows(); row++) {
      CsvWriter.CsvWriterRecord record = csv.writeRecord();
      for (int i = 0; i < types.size(); i++) {
        writingNull = batch.column(i).isNull(row);
        record.writeField(writingNull ? nullText() : format(types.get(i), batch.column(i), row));
      }
      record.endRecord();
    }
    int last = batch.rows() - 1;
    endsWithBlankRow =
        nullText() == null && Arrays.stream(batch.columns()).allMatch(cell -> cell.isNull(last));
    emitPending(endsWithBlankRow ? 1 : 0);
  }

  /**
   * Blank rows at the end would pass for padding. So the last of them has no line end or, where it
   * would be an empty line, has a delimiter.
   */
  @Override
  public void finish() throws IOException {
    emitPending(0);
    emit(endsWithBlankRow && types.size() == 1 ? delimiter + "\n" : "");
    out.close();
  }

  private @Nullable String nullText() {
    return syntax.nullText().isEmpty() ? null : syntax.nullText();
  }

  private @Nullable String format(DataType type, Column column, int row) {
    if (type.layout() == Layout.BYTES) {
      return TextForm.format(type, column, row, zoneId);
    }
    long high = type.layout() == Layout.WIDE ? column.highs()[row] : 0;
    return TextForm.append(type, high, column.words()[row], zone, text.clear()).toString();
  }

  private void emitPending(int charactersWithheld) throws IOException {
    csv.flush();
    StringBuffer buffer = pending.getBuffer();
    emit(buffer.substring(0, buffer.length() - charactersWithheld));
    buffer.setLength(0);
  }

  private void emit(String characters) throws IOException {
    try {
      out.write(characters);
    } catch (CharacterCodingException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ENCODING,
          "a value has a character that the encoding " + syntax.encoding() + " lacks");
    }
  }

  /** Quotes, besides what must be, text that a reader could take for NULL or for layout. */
  private final class Quoting implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      if (writingNull) {
        return false;
      }
      boolean mayPassForDelimited =
          (line == 1 || types.size() == 1)
              && value
                  .chars()
                  .anyMatch(character -> CsvSyntax.USUAL_DELIMITERS.indexOf(character) >= 0);
      return mayPassForDelimited
          || value.charAt(0) <= ' '
          || value.charAt(0) == '\uFEFF'
          || value.equals(syntax.nullText());
    }
  }
}
