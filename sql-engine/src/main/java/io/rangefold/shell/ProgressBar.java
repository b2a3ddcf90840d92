package io.rangefold.shell;

import io.rangefold.runtime.exec.Progress;
import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import org.jline.terminal.spi.SystemStream;

/**
 * Shows on standard error, if that is a terminal, that a long statement is still at work. The bar
 * fills for each step whose size is known, and sweeps during other work.
 */
final class ProgressBar extends TimerTask implements AutoCloseable {
  private static final Timer TIMER = new Timer("rangefold-progress", true);
  private static final int DELAY_MILLIS = 1000;
  private static final int FRAME_MILLIS = 100;
  private static final int TRACK = 30;
  private static final int SLIDER = 6;
  private static final String CLEAR_REST = "\033[K";

  private final Streams streams;
  private final Progress progress;
  private final long start = System.nanoTime();
  private int frames;
  private boolean printing;
  private boolean closed;

  ProgressBar(Streams streams, Progress progress) {
    this.streams = streams;
    this.progress = progress;
    TIMER.schedule(this, DELAY_MILLIS, FRAME_MILLIS);
  }

  @Override
  public synchronized void run() {
    if (closed || !streams.isTerminal(SystemStream.Error) || isInTheWay()) {
      return;
    }
    Progress.Step step = progress.current();
    streams
        .err()
        .printf(
            Locale.ROOT,
            "\r%s  %.1f s%s",
            step == null ? sweeping() : filling(step),
            (System.nanoTime() - start) / 1e9,
            CLEAR_REST);
    frames++;
  }

  private String sweeping() {
    int room = TRACK - SLIDER;
    return bar(room - Math.abs(frames % (2 * room) - room), SLIDER);
  }

  private static String filling(Progress.Step step) {
    double fraction = step.fraction();
    return bar(0, (int) (TRACK * fraction))
        + " "
        + (int) (100 * fraction)
        + "% of step "
        + step.number();
  }

  private static String bar(int offset, int length) {
    return "["
        + " ".repeat(offset)
        + "=".repeat(length)
        + " ".repeat(TRACK - offset - length)
        + "]";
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
      streams.err().print("\r" + CLEAR_REST);
      streams.err().flush();
    }
    closed = true;
    cancel();
  }
}
