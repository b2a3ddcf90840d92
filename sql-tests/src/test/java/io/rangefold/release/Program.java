package io.rangefold.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that has run to its end. */
record Program(int status, String output, String errors) {
  /** The project's root, whether the tests run from there or from a module. */
  static final Path ROOT =
      Path.of(Files.isDirectory(Path.of("docs")) ? "" : "..").toAbsolutePath().normalize();

  /** Runs this JDK's {@code java}, tuned to start quickly. */
  static Program java(Path folder, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(arguments);
    return run(folder, command);
  }

  static Program run(Path folder, List<String> command) throws IOException, InterruptedException {
    Path output = folder.resolve("program.out");
    Path errors = folder.resolve("program.err");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("ends in time").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Program(process.exitValue(), Files.readString(output), Files.readString(errors));
  }

  String successfulOutput() {
    assertThat(status).as(errors).isZero();
    return output;
  }
}
