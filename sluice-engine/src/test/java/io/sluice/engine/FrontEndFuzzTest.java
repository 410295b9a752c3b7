package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import io.sluice.plan.Ids;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.sql.Sql;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Parses and binds damaged copies of the case files' statements, and runs none of them. Each must
/// bind, or fail with a SQLSTATE and a place. `-Dsluice.fuzz=N` tries N for each file, and
/// `-Dsluice.seed=N` tries others.
class FrontEndFuzzTest {
  private static final int INPUTS = Integer.getInteger("sluice.fuzz", 500);
  private static final long SEED = Long.getLong("sluice.seed", 1);

  /// Far more than any statement needs, so that only runaway work reaches it.
  private static final Duration MAX_CPU_TIME = Duration.ofSeconds(5);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  static List<Path> files() throws IOException {
    return CasesTest.files();
  }

  @ParameterizedTest
  @MethodSource("files")
  void anyTextBindsOrFailsCleanly(Path file) throws IOException {
    List<String> statements = statements(file);
    Mutations mutations = new Mutations(statements, SEED);
    Map<String, String> faults = new TreeMap<>();
    try (TestDatabase db = new TestDatabase(Topology.ONE_NODE)) {
      statements.stream().filter(sql -> sql.startsWith("CREATE")).forEach(sql -> create(db, sql));
      SessionState session = new SessionState(db.database, -1, Client.EMBEDDED);
      StatementScope scope =
          new StatementScope(db.database, session.standing(), new Cancellation(), _ -> {});
      Catalog catalog = new SessionCatalog(db.database, session, scope, new ArrayList<>());
      for (int i = 0; i < INPUTS; i++) {
        String sql = mutations.next();
        fault(sql, catalog, scope.functions()).ifPresent(fault -> faults.putIfAbsent(fault, sql));
      }
      scope.close();
    }
    assertThat(
            faults.entrySet().stream()
                .map(each -> "\n" + each.getKey() + "\n  in " + each.getValue()))
        .isEmpty();
  }

  private static List<String> statements(Path file) throws IOException {
    return Stream.of(Files.readString(file).strip().split("\n\n+", -1))
        .map(
            record ->
                record
                    .lines()
                    .dropWhile(line -> line.startsWith("#"))
                    .skip(1)
                    .takeWhile(line -> !line.equals("----"))
                    .collect(Collectors.joining("\n")))
        .toList();
  }

  private static void create(TestDatabase db, String sql) {
    try {
      db.run(sql);
    } catch (SluiceException _) {
      // Some of a file's statements are meant to fail.
    }
  }

  private static Optional<String> fault(String sql, Catalog catalog, FunctionCatalog functions) {
    long start = THREADS.getCurrentThreadCpuTime();
    try {
      Sql.bind(sql, List.of(), catalog, new NoFiles(), functions, new Ids());
    } catch (SluiceException refusal) {
      int offset = refusal.report().offset();
      // That error is about an object which the statement does not name.
      boolean lacksPlace = offset < 0 && refusal.state() != SqlState.DEPENDENT_OBJECTS_STILL_EXIST;
      if (refusal.state() == SqlState.INTERNAL_ERROR || lacksPlace || offset > sql.length()) {
        return Optional.of(describe(refusal));
      }
    } catch (RuntimeException | Error bug) {
      return Optional.of(describe(bug));
    }
    return THREADS.getCurrentThreadCpuTime() - start > MAX_CPU_TIME.toNanos()
        ? Optional.of("too slow")
        : Optional.empty();
  }

  private static String describe(Throwable failure) {
    return failure.getClass().getSimpleName()
        + Stream.of(failure.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("io.sluice"))
            .limit(3)
            .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
            .collect(Collectors.joining());
  }

  private static final class NoFiles implements FileCatalog {
    @Override
    public FileSet describe(String pattern, Map<String, String> options) {
      throw new SluiceException(SqlState.UNDEFINED_FILE, "no such file");
    }

    @Override
    public FileSet describeFor(
        String pattern, Map<String, String> options, List<ColumnDefinition> target) {
      return describe(pattern, options);
    }

    @Override
    public FileTarget target(
        String path, Map<String, String> options, List<Integer> partitionOrdinals) {
      return new FileTarget(path, FileFormat.CSV, options, partitionOrdinals);
    }
  }
}
