package io.sluice.exec.pipeline;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.pastalab.fray.instrumentation.base.JDKInstrumenterKt;
import org.pastalab.fray.runtime.Delegate;

/// Prepares what a JVM needs for Fray to control it: two agents, and a patch of `java.base` whose
/// threads, locks and atomics report to Fray.
///
/// Fray's Maven plugin does this by linking a whole JDK, which it downloads or builds from JMOD
/// files that many JDKs no longer have. A patch needs only the running JDK.
public final class FrayJvm {
  private static final List<String> PATCHED =
      List.of("java/lang", "java/util", "jdk/internal/misc");

  private FrayJvm() {}

  public static void main(String[] arguments) throws IOException, URISyntaxException {
    Path directory = Path.of(arguments[0]);
    Path patch = directory.resolve("java.base");
    Path base = Path.of(URI.create("jrt:/java.base"));
    for (String tree : PATCHED) {
      for (Path file : classFiles(base.resolve(tree))) {
        try (InputStream original = Files.newInputStream(file)) {
          write(
              patch.resolve(base.relativize(file).toString()),
              JDKInstrumenterKt.instrumentClass(file.toString(), original));
        }
      }
    }
    try (FileSystem runtime = FileSystems.newFileSystem(jarOf(Delegate.class))) {
      for (Path file : classFiles(runtime.getPath("org"))) {
        write(patch.resolve(file.toString()), Files.readAllBytes(file));
      }
    }
    write(directory.resolve("agent.jar"), Files.readAllBytes(jarOf(JDKInstrumenterKt.class)));
    try (InputStream library = FrayJvm.class.getResourceAsStream("/libjvmti.so")) {
      write(directory.resolve("libjvmti.so"), library.readAllBytes());
    }
  }

  private static List<Path> classFiles(Path tree) throws IOException {
    try (Stream<Path> files = Files.walk(tree)) {
      return files.filter(file -> file.toString().endsWith(".class")).toList();
    }
  }

  private static Path jarOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, bytes);
  }
}
