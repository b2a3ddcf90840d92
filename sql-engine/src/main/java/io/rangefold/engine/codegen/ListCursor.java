package io.rangefold.engine.codegen;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;

/** One thread's place in a loop over a list's elements, and the list that the loop is making. */
public final class ListCursor {
  private static final int ELEMENTS_PER_CHECK = 1 << 10;

  /** The current element's encoding. */
  public final Text element = new Text();

  /** That of the current element, from 1. */
  public long position;

  private final NestedCodec codec;
  private final Query query;
  private Text result;
  private Text previous;
  private int end;

  ListCursor(DataType elementType, Runner runner) {
    codec = new NestedCodec(elementType);
    query = runner.query();
    result = new Text(query);
    previous = new Text(query);
  }

  /** Loops may be nested, so even short lists can take long. */
  public void begin(Text list) {
    query.checkCancelled();
    element.view(list.bytes(), list.start(), list.start());
    end = list.end();
    position = 0;
    result.clear();
  }

  public boolean next() {
    int at = element.end();
    if (at == end) {
      return false;
    }
    element.view(element.bytes(), at, codec.skip(element.bytes(), at));
    if (++position % ELEMENTS_PER_CHECK == 0) {
      query.checkCancelled();
    }
    return true;
  }

  public Text result() {
    return result;
  }

  /** Gives the result so far, which stays valid while the next is written, and begins that one. */
  public Text takeResult() {
    Text taken = result;
    result = previous.clear();
    previous = taken;
    return taken;
  }
}
