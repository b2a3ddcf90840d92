package io.rangefold.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import org.jline.terminal.spi.SystemStream;

/**
 * Shows on standard error, if that is a terminal, that a long statement is still at work. The bar
 * sweeps rather than fills, since the size of what remains is seldom known.
 */
final class ProgressBar extends TimerTask implements AutoCloseable {
  private static final Timer TIMER = new Timer("rangefold-progress", true);
  private static final int DELAY_MILLIS = 1000;
  private static final int FRAME_MILLIS = 100;
  private static final int TRACK = 24;
  private static final String SLIDER = "======";
  private static final String CLEAR_LINE = "\r\033[K";

  private final Streams streams;
  private final long start = System.nanoTime();
  private int frames;
  private boolean printing;
  private boolean closed;

  ProgressBar(Streams streams) {
    this.streams = streams;
    TIMER.schedule(this, DELAY_MILLIS, FRAME_MILLIS);
  }

  @Override
  public synchronized void run() {
    if (closed || !streams.isTerminal(SystemStream.Error) || isInTheWay()) {
      return;
    }
    int offset = TRACK - Math.abs(frames++ % (2 * TRACK) - TRACK);
    String bar = " ".repeat(offset) + SLIDER + " ".repeat(TRACK - offset);
    streams.err().printf(Locale.ROOT, "\r[%s] %.1f s", bar, (System.nanoTime() - start) / 1e9);
  }

  /** A writer that, if it goes to the screen too, removes the bar before it writes. */
  Writer yieldingTo(Writer out) {
    return new Writer() {
      @Override
      public void write(char[] text, int from, int length) throws IOException {
        beforeOutput();
        out.write(text, from, length);
      }

      @Override
      public void flush() throws IOException {
        out.flush();
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  private synchronized void beforeOutput() {
    printing = true;
    if (frames > 0 && isInTheWay()) {
      close();
    }
  }

  private boolean isInTheWay() {
    return printing && streams.isTerminal(SystemStream.Output);
  }

  @Override
  public synchronized void close() {
    if (!closed && frames > 0) {
      streams.err().print(CLEAR_LINE);
      streams.err().flush();
    }
    closed = true;
    cancel();
  }
}
