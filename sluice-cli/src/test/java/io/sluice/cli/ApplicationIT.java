package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The engine's jar and its dependencies, as an application gets them from Maven.
class ApplicationIT {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  private static final Path TARGET = ROOT.resolve("sluice-engine/target");

  /// An application that wants Arrow brings these in itself.
  private static final Set<String> OPTIONAL =
      Set.of("org.apache.arrow.flatbuf", "com.google.flatbuffers");

  @Test
  void theExampleRunsWithoutFlagsOnTheClassPathAndTheModulePath(@TempDir Path folder)
      throws Exception {
    Path sources = ROOT.resolve("examples/application/src/main/java");
    Path classes = folder.resolve("classes");
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "-p",
                jars(),
                "-d",
                classes.toString(),
                sources.resolve("module-info.java").toString(),
                sources.resolve("com/example/report/Report.java").toString());
    assertThat(status).isZero();

    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    String path = classes + File.pathSeparator + jars();
    String main = "com.example.report.Report";
    for (Finished run :
        List.of(
            Finished.run(folder, Map.of(), java, "-cp", path, main),
            Finished.run(folder, Map.of(), java, "-p", path, "-m", "com.example.report/" + main))) {
      assertThat(run.status()).as(run.err()).isZero();
      // 25 times the sums of the odd and of the even numbers up to 1,000.
      assertThat(run.out()).isEqualTo("Lima 6250000\nOslo 6262500\n");
    }
  }

  /// No compiler checks the engine's descriptor. Resolving it also fails on a split package.
  @Test
  void theDescriptorBringsInEveryPackageThatSluiceUses() throws IOException {
    ModuleFinder finder =
        ModuleFinder.compose(
            ModuleFinder.ofSystem(),
            ModuleFinder.of(
                Stream.of(jars().split(File.pathSeparator)).map(Path::of).toArray(Path[]::new)));
    Configuration graph =
        Configuration.empty().resolve(finder, ModuleFinder.of(), Set.of("io.sluice.engine"));
    List<ResolvedModule> own =
        graph.modules().stream().filter(module -> module.name().startsWith("io.sluice.")).toList();
    assertThat(own).hasSize(9);
    for (ResolvedModule module : own) {
      Set<String> readable = new HashSet<>(module.reference().descriptor().packages());
      module.reads().forEach(other -> readable.addAll(other.reference().descriptor().packages()));
      assertThat(packagesUsedBy(module.reference()))
          .as(
              "the packages that %s uses and the descriptor in sluice-engine/pom.xml leaves out",
              module.name())
          .filteredOn(name -> !readable.contains(name) && !OPTIONAL.contains(name))
          .isEmpty();
    }
  }

  private static Set<String> packagesUsedBy(ModuleReference module) throws IOException {
    Set<String> packages = new TreeSet<>();
    try (ModuleReader reader = module.open();
        Stream<String> names = reader.list()) {
      for (String name :
          names.filter(name -> name.startsWith("io/") && name.endsWith(".class")).toList()) {
        try (InputStream in = reader.open(name).orElseThrow()) {
          for (var entry : ClassFile.of().parse(in.readAllBytes()).constantPool()) {
            if (entry instanceof ClassEntry type && !type.asSymbol().isArray()) {
              packages.add(type.asSymbol().packageName());
            }
          }
        }
      }
    }
    return packages;
  }

  private static String jars() throws IOException {
    return TARGET.resolve("sluice-engine-" + System.getProperty("sluice.version") + ".jar")
        + File.pathSeparator
        + Files.readString(TARGET.resolve("dependencies.txt")).strip();
  }
}
