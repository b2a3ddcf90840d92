package io.rangefold.engine.embed;

import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * An application's root. Its buffers are retained for as long as they are read, since reading one
 * that the application has freed would crash the JVM.
 */
final class ArrowInput {
  private final VectorSchemaRoot root;
  private final @Nullable DictionaryProvider dictionaries;

  /**
   * A failed attempt to retain a freed buffer leaves it looking alive, so no further attempt is
   * safe.
   */
  private boolean caughtClosing;

  /** The rows that the root had at one moment. */
  record Loan(int rows, List<ColumnScan.Input> columns, List<ArrowBuf> buffers) {
    synchronized void release() {
      buffers.forEach(ArrowBuf::close);
      buffers.clear();
    }
  }

  ArrowInput(VectorSchemaRoot root, @Nullable DictionaryProvider dictionaries) {
    this.root = root;
    this.dictionaries = dictionaries;
  }

  List<Field> fields() {
    return root.getFieldVectors().stream().map(this::field).toList();
  }

  /** Arrow does not enforce that a column which is declared NOT NULL is so. */
  private Field field(FieldVector vector) {
    return new Field(vector.getName(), VectorReader.typeOf(vector.getField(), dictionaries), true);
  }

  int rows() {
    return root.getRowCount();
  }

  synchronized Loan borrow(List<Integer> columns) {
    Loan loan = new Loan(rows(), new ArrayList<>(), new ArrayList<>());
    // Closing a root empties its vectors and leaves its row count.
    if (caughtClosing
        || root.getFieldVectors().stream().anyMatch(vector -> vector.getValueCount() < loan.rows)) {
      throw closed();
    }
    try {
      for (int column : columns) {
        FieldVector vector = root.getVector(column);
        loan.columns.add(
            new ColumnScan.Input(
                field(vector).type(),
                VectorReader.open(vector, dictionaries, buffer -> retain(buffer, loan))));
      }
      return loan;
    } catch (RuntimeException e) {
      loan.release();
      throw e;
    }
  }

  private void retain(ArrowBuf buffer, Loan loan) {
    try {
      buffer.getReferenceManager().retain();
    } catch (IllegalArgumentException freed) {
      caughtClosing = true;
      throw closed();
    }
    loan.buffers.add(buffer);
  }

  private static RangefoldException closed() {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT,
        "The Arrow vectors of a table have been closed, or have fewer values than their root has rows");
  }
}
