package io.rangefold.shell;

import io.rangefold.engine.Product;
import io.rangefold.engine.file.FileAccess;
import io.rangefold.engine.session.Session;
import io.rangefold.engine.session.Settings;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jline.terminal.spi.SystemStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The shell's command line. */
@Command(
    name = "rangefold",
    sortOptions = false,
    mixinStandardHelpOptions = true,
    description = {
      "Runs SQL on a new database in memory: first the scripts, then each -c.",
      "Given neither, it reads standard input, with a prompt if that is a terminal."
    })
public final class Main implements Callable<Integer> {
  private static final int FAILED = 1;

  /** What a process that SIGPIPE ends exits with. */
  private static final int READER_LEFT = 141;

  private final Streams streams;
  private final Map<String, String> settings = new HashMap<>();

  @Parameters(paramLabel = "SCRIPT", description = "A file of SQL, or - for standard input.")
  List<String> scripts = new ArrayList<>();

  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      description = "Statements to run.")
  List<String> commands = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv, json or markdown.")
  Format format = Format.TABLE;

  @Option(names = "--timer", description = "Print each statement's time on standard error.")
  boolean timer;

  private Main(Streams streams) {
    this.streams = streams;
  }

  @Option(names = "--threads", paramLabel = "N", description = "The most threads for a statement.")
  void threads(String value) {
    settings.put("threads", value);
  }

  @Option(
      names = {"--memory-limit", "--memory_limit"},
      paramLabel = "SIZE",
      description = "The memory for tables and statements, such as 4GB.")
  void memoryLimit(String value) {
    settings.put("memory_limit", value);
  }

  @Option(
      names = {"--temp-directory", "--temp_directory"},
      paramLabel = "DIR",
      description = "Where work that does not fit in memory is kept.")
  void tempDirectory(String value) {
    settings.put("temp_directory", value);
  }

  @Option(
      names = {"--time-zone", "--time_zone"},
      paramLabel = "ZONE",
      description = "The zone for TIMESTAMPTZ; UTC by default.")
  void timeZone(String value) {
    settings.put("time_zone", value);
  }

  @Option(
      names = "--files",
      paramLabel = "DIR[,DIR]",
      description = "Let SQL read and write only in these folders.")
  void files(String value) {
    settings.put("files", value);
  }

  public static void main(String[] arguments) {
    System.exit(run(Streams.system(), arguments));
  }

  /** Runs the shell to its end and returns the exit status. */
  static int run(Streams streams, String... arguments) {
    CommandLine line = new CommandLine(new Main(streams));
    line.getCommandSpec().version(Product.TITLE);
    return line.setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOut(new PrintWriter(streams.out(), true))
        .setErr(streams.err())
        .execute(arguments);
  }

  @Override
  public Integer call() {
    settings.putIfAbsent("files", everyRoot());
    try (Session session = Session.open("", Settings.of(settings))) {
      return runAll(new ScriptRunner(session, streams, format, timer), session)
          ? ExitCode.OK
          : FAILED;
    } catch (RangefoldException e) {
      streams.err().println("Error: " + e.getMessage());
      return ExitCode.USAGE;
    } catch (IOException e) {
      // As under "| head". Java reports a closed pipe only by this text.
      if ("Broken pipe".equals(e.getMessage())) {
        return READER_LEFT;
      }
      streams.err().println("Error: cannot write the output: " + e.getMessage());
      return FAILED;
    }
  }

  private boolean runAll(ScriptRunner runner, Session session) throws IOException {
    if (scripts.isEmpty() && commands.isEmpty()) {
      if (!streams.isTerminal(SystemStream.Input)) {
        return runner.runFile(ScriptRunner.STANDARD_INPUT);
      }
      Prompt.run(runner, session, streams);
    }
    for (String script : scripts) {
      if (!runner.runFile(script)) {
        return false;
      }
    }
    for (String command : commands) {
      if (!runner.run(new Script("", command))) {
        return false;
      }
    }
    return true;
  }

  private static String everyRoot() {
    return FileAccess.everything().folders().stream()
        .map(Path::toString)
        .collect(Collectors.joining(","));
  }
}
