package io.rangefold.engine.codegen;

/** How much more text one thread's kernel may compute before it ends its batch early. */
public final class TextAllowance {
  static final long UNLIMITED = Long.MAX_VALUE;

  private long bytes = UNLIMITED;

  TextAllowance() {}

  public boolean isSpent() {
    return bytes < 0;
  }

  void renew(long allowed) {
    bytes = allowed;
  }

  void spend(int length) {
    bytes -= length;
  }
}
