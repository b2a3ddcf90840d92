package io.rangefold.file;

import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.codegen.ExpressionCompiler;
import io.rangefold.engine.file.FileAccess;
import io.rangefold.engine.file.FileCall;
import io.rangefold.engine.file.FileContext;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.exec.Tuning;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Jazzer's targets for the readers. Any bytes must give values that can be printed, or an error
 * that names the file. {@link FuzzSeeds} says how to run them.
 */
public final class FileFuzzer {
  /** A few bytes can rightly hold billions of equal values. */
  private static final int MAX_ROWS = 5_000;

  /** Short batches, so that a small file has several. */
  private static final QueryOptions OPTIONS =
      QueryOptions.defaults()
          .withThreads(1)
          .withTuning(new Tuning(16, Tuning.TakeMethod.AUTO, Tuning.FoldMethod.AUTO, false));

  private static final ScanFilter THINNING =
      new ScanFilter(List.of(), query -> new Thinning(), false);

  private static final RexBuilder BUILDER = new RexBuilder(Types.newFactory());

  private static final Path FILE = scratchFile();

  private FileFuzzer() {}

  /** The target for CSV. */
  public static final class Csv {
    private Csv() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read("csv", bytes);
    }
  }

  /** The target for CSV with declared nested columns. It takes the seeds for CSV. */
  public static final class NestedCsv {
    private static final String COLUMNS =
        "l VARCHAR[], s STRUCT(a INTEGER, b DATE[]), m MAP(VARCHAR, DOUBLE), u UUID, j JSON";

    private NestedCsv() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read("csv", Map.of("columns", COLUMNS), bytes);
    }
  }

  /** The target for JSON. */
  public static final class Json {
    private Json() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read("json", bytes);
    }
  }

  /** The target for Parquet. */
  public static final class Parquet {
    private Parquet() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read("parquet", bytes);
    }
  }

  /** The target for Arrow. */
  public static final class Arrow {
    private Arrow() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read("arrow", bytes);
    }
  }

  /** Returns whether every column could be read. */
  static boolean read(String format, byte[] bytes) throws IOException {
    return read(format, Map.of(), bytes);
  }

  private static boolean read(String format, Map<String, Object> options, byte[] bytes)
      throws IOException {
    Files.write(FILE, bytes);
    FileAccess access = new FileAccess(List.of(FILE));
    FileCall call = FileCall.ofFunction("read_" + format, List.of(FILE.toString()), options);
    try {
      ScannableTable table =
          new FileContext(access, OPTIONS, new Cancellation()).table(call, List.of(), () -> true);
      int columns = table.readsFields() ? table.paths().size() : table.fields().size();
      for (int column = 0; column < columns; column++) {
        table.column(column);
        for (List<ScanFilter> filters : List.of(List.<ScanFilter>of(), List.of(THINNING))) {
          scan(table.scan(List.of(column), List.of(), filters));
          for (Extraction each : extractions(table, column)) {
            scan(table.scan(List.of(columns), List.of(), filters, List.of(), List.of(each)));
          }
        }
      }
      return true;
    } catch (RangefoldException e) {
      if (e.code() == ErrorCode.INTERNAL || !e.getMessage().contains(FILE.toString())) {
        throw e;
      }
      return false;
    }
  }

  /** One of each kind that suits a column. Where the file cannot make them, they are NULL. */
  private static List<Extraction> extractions(ScannableTable table, int column) {
    DataType type = table.paths().get(column).field().type();
    List<Extraction> all = new ArrayList<>();
    if (type.isNested() && table.takesExtractions()) {
      all.add(extraction(column, Extraction.Kind.IS_NULL, null, DataType.BOOLEAN));
      if (type.kind() == TypeKind.LIST) {
        all.add(extraction(column, Extraction.Kind.LENGTH, null, DataType.BIGINT));
        all.add(extraction(column, Extraction.Kind.SUBSCRIPT, 2L, type.element()));
      } else if (type.kind() == TypeKind.MAP && type.element().part(0).equals(DataType.VARCHAR)) {
        all.add(extraction(column, Extraction.Kind.SUBSCRIPT, "k1", type.element().part(1)));
      }
    }
    all.removeIf(each -> each.type().isNested());
    return all;
  }

  private static Extraction extraction(
      int column, Extraction.Kind kind, @Nullable Object subscript, DataType type) {
    Projection none = ExpressionCompiler.projection(List.of(Constants.of(BUILDER, type, null)));
    return new Extraction(column, kind, subscript, List.of(), none);
  }

  private static void scan(Operator scan) {
    DataType type = scan.types().get(0);
    try (Query query = new Query(OPTIONS, new Cancellation());
        OrderedReader reader = new OrderedReader(query, scan.open(query))) {
      int rows = 0;
      for (Batch batch; rows < MAX_ROWS && (batch = reader.next()) != null; rows += batch.rows()) {
        for (int row = 0; row < batch.rows(); row += 1 + row / 8) {
          Values.get(type, batch.column(0), row);
          TextForm.format(type, batch.column(0), row, ZoneOffset.UTC);
        }
      }
    }
  }

  /**
   * Keeps nothing of the first batch, and then every third row, so that decoders pass over values.
   */
  private static final class Thinning implements Condition.Selector {
    private boolean started;

    @Override
    public int select(Batch input, int[] rows) {
      int count = started ? (input.rows() + 2) / 3 : 0;
      started = true;
      for (int i = 0; i < count; i++) {
        rows[i] = 3 * i;
      }
      return count;
    }
  }

  private static Path scratchFile() {
    try {
      Path file = Files.createTempFile("fuzz", ".data");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
