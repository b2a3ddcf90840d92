package io.rangefold.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;

/** Where the shell reads and writes, always in UTF-8. */
record Streams(InputStream in, Writer out, PrintWriter err, Predicate<SystemStream> terminals) {

  static Streams system() {
    // Asking starts a process, so it is done at most once, and only when the answer matters.
    Map<SystemStream, Boolean> known = new ConcurrentHashMap<>();
    return new Streams(
        System.in,
        // System.out would hide a failure to write.
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)),
        new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
        stream -> known.computeIfAbsent(stream, new ExecTerminalProvider()::isPosixSystemStream));
  }

  boolean isTerminal(SystemStream stream) {
    return terminals.test(stream);
  }
}
