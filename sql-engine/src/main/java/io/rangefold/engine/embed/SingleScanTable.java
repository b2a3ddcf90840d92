package io.rangefold.engine.embed;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Rows that stream, so that they can be scanned only once. */
abstract class SingleScanTable extends ApplicationTable {
  /** A stream's length is unknown. Taking it to be long makes a join build its other side. */
  static final int ASSUMED_ROWS = 10_000_000;

  private final String subject;
  private final AtomicBoolean scanned = new AtomicBoolean();

  /** The subject is how an error calls the stream. */
  SingleScanTable(List<Field> fields, String subject) {
    super(fields);
    this.subject = subject;
  }

  abstract Source stream(Query query, List<Integer> columns);

  @Override
  public final boolean isRepeatable() {
    return false;
  }

  @Override
  public final double rowCount() {
    return ASSUMED_ROWS;
  }

  @Override
  final Source open(Query query, List<Integer> columns) {
    if (scanned.getAndSet(true)) {
      throw new RangefoldException(
          ErrorCode.INVALID_CURSOR_STATE,
          subject
              + " can be scanned only once; to read it again, first copy it with CREATE TABLE AS");
    }
    return stream(query, columns);
  }
}
