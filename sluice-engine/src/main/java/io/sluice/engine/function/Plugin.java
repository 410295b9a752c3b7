package io.sluice.engine.function;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/// Java functions in a jar, which every process of a cluster loads from its plug-in folder. The jar
/// names its class in `META-INF/services/io.sluice.engine.function.Plugin`.
public interface Plugin {
  /// It may be called more than once in a process.
  void register(JavaFunctions functions);

  /// Those in the folder's jars, which see each other's classes.
  static List<Plugin> load(Path folder) {
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        // A class loader would pass over one that is damaged.
        new JarFile(jar.toFile()).close();
        jars.add(jar.toUri().toURL());
      }
      ClassLoader loader =
          new URLClassLoader(jars.toArray(URL[]::new), Plugin.class.getClassLoader());
      return ServiceLoader.load(Plugin.class, loader).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
    } catch (IOException | ServiceConfigurationError | LinkageError failure) {
      throw new SluiceException(
              SqlState.CONFIG_FILE_ERROR,
              "could not load the plug-ins in \"%s\": %s".formatted(folder, failure))
          .causedBy(failure);
    }
  }
}
