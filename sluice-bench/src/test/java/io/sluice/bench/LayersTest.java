package io.sluice.bench;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.sluice.engine.function.JavaFunction;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.engine.jdbc.Appender;
import io.sluice.engine.jdbc.Appenders;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Each module depends only on those before it, and keeps its large libraries to itself.
class LayersTest {
  private static final List<String> MODULES =
      List.of(
          "data plan sql planner exchange exec storage files engine cluster server cli bench"
              .split(" "));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(place -> !place.contains("-tests.jar"))
          .importPackages("io.sluice");

  @Test
  void everyClassBelongsToAModule() {
    assertThat(CLASSES.stream().map(type -> type.getPackageName().split("\\.", -1)[2]).distinct())
        .containsExactlyInAnyOrderElementsOf(MODULES);
  }

  @Test
  void noModuleDependsOnALaterOne() {
    for (int i = 1; i < MODULES.size(); i++) {
      forbid(MODULES.subList(0, i), packages(List.of(MODULES.get(i))));
    }
  }

  @Test
  void planningAndExecutionMeetOnlyInTheEngine() {
    forbid(List.of("exec", "storage", "files"), packages(List.of("sql", "planner")));
    forbid(List.of("exchange"), packages(List.of("plan", "sql", "planner")));
  }

  @Test
  void theBenchmarkUsesOnlyWhatApplicationsDo() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("bench")))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(packages(MODULES.subList(0, MODULES.indexOf("bench"))))
                .and(not(equivalentTo(JavaFunction.class)))
                .and(not(equivalentTo(JavaFunctions.class)))
                .and(not(equivalentTo(Appender.class)))
                .and(not(equivalentTo(Appenders.class))))
        .check(CLASSES);
  }

  @Test
  void librariesStayInTheirModules() {
    keepIn(
        List.of("files"),
        "org.apache.parquet..",
        "shaded.parquet..",
        "io.airlift.compress..",
        "org.brotli..",
        "org.dhatim..",
        "org.apache.arrow..",
        "com.github.davidmoten..");
    keepIn(List.of("engine", "server"), "com.ongres..");
    keepIn(List.of("cluster"), "org.apache.helix..", "org.apache.zookeeper..", "io.netty..");
    keepIn(List.of("server"), "io.prometheus..", "com.sun.net.httpserver..");
    keepIn(List.of("cli"), "org.apache.commons.cli..", "org.jline..");
    keepIn(List.of("bench"), "org.duckdb..", "picocli..", "io.trino..", "com.google.common..");
    keepIn(List.of("engine", "bench"), "java.sql..");
  }

  private static void keepIn(List<String> owners, String... libraries) {
    forbid(MODULES.stream().filter(module -> !owners.contains(module)).toList(), libraries);
  }

  private static void forbid(List<String> modules, String... packages) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(modules))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(CLASSES);
  }

  private static String[] packages(List<String> modules) {
    return modules.stream().map(module -> "io.sluice." + module + "..").toArray(String[]::new);
  }
}
