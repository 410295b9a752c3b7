package io.sluice.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/// Finds what the benchmark runs beside itself.
final class Programs {
  private Programs() {}

  static Path root() {
    return Path.of(System.getProperty("sluice.root", ".")).toAbsolutePath();
  }

  /// A file of public data, which lies beside the checkout or nowhere.
  static Path publicFile(String name) {
    return root().resolve("../shared/data").resolve(name).normalize();
  }

  /// The folder that a script of `scripts/` prints, once it has installed its program.
  static Path folder(String script) {
    try {
      Process finder =
          new ProcessBuilder(root().resolve("scripts").resolve(script).toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      String printed = finder.inputReader(StandardCharsets.UTF_8).readAllAsString();
      if (finder.onExit().join().exitValue() != 0) {
        throw new BenchException("scripts/" + script + " failed");
      }
      return Path.of(printed.strip());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  /// A field of Linux's `/proc/PID/status` that is given in kB.
  static OptionalLong statusBytes(ProcessHandle process, String field) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith(field + ":"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .findFirst();
    } catch (IOException _) {
      return OptionalLong.empty();
    }
  }
}
