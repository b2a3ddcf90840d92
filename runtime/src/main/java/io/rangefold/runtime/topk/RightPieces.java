package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.Arrays;
import java.util.List;

/** The pieces of a top-k join's right side, with a number for each row that rises through them. */
final class RightPieces {
  private final List<Piece> pieces;

  /** The first number in each piece. */
  private final long[] firstRows;

  /** Some rows of the right side, and the number of each. */
  record Numbered(Relation rows, Column numbers) {}

  RightPieces(List<Piece> all) {
    pieces = all.stream().filter(piece -> piece.rows() > 0).toList();
    firstRows = new long[pieces.size() + 1];
    for (int i = 0; i < pieces.size(); i++) {
      firstRows[i + 1] = firstRows[i] + pieces.get(i).rows();
    }
  }

  Numbered load(Piece piece, Reservation memory) {
    return number(piece, piece.load(memory), memory);
  }

  /** Numbers the rows of a piece that has been loaded. */
  Numbered number(Piece piece, Relation rows, Reservation memory) {
    long first = firstRows[Math.max(0, pieces.indexOf(piece))];
    return new Numbered(rows, numbers(first, rows.rows(), memory));
  }

  static Column numbers(long first, int count, Reservation memory) {
    long[] numbers = memory.longs(count);
    for (int row = 0; row < count; row++) {
      numbers[row] = first + row;
    }
    return Column.ofWords(numbers, null);
  }

  void markMatched(long number) {
    int found = Arrays.binarySearch(firstRows, number);
    int piece = found >= 0 ? found : ~found - 1;
    pieces.get(piece).matched()[(int) (number - firstRows[piece])] = true;
  }
}
