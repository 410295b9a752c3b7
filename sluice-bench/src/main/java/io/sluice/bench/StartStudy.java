package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/// Whole processes that answer one small query, beside a Java program that does nothing.
record StartStudy(Laboratory lab) implements Study {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  private static final Path DISTRIBUTION = ROOT.resolve("sluice-cli/target/sluice");
  private static final String SALES = "id,city,amount\n1,Oslo,30\n2,Lima,20\n3,Oslo,12\n";

  /// @param answer all that it must print, but for white space
  private record Program(String name, String title, String answer, List<String> command) {}

  static final class Empty {
    private Empty() {}

    public static void main(String[] arguments) {}
  }

  static final class FirstQuery {
    private FirstQuery() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection("jdbc:sluice:");
          Statement statement = connection.createStatement();
          ResultSet row = statement.executeQuery("SELECT 1")) {
        row.next();
        System.out.println(row.getInt(1));
      }
    }
  }

  @Override
  public List<String> parts() {
    return programs().stream().skip(1).map(Program::name).toList();
  }

  @Override
  public void run(List<String> parts) {
    List<Program> programs =
        programs().stream()
            .filter(each -> each.name().isEmpty() || parts.contains(each.name()))
            .toList();
    double[][] millis = new double[programs.size()][lab.method().runs()];
    try {
      Files.writeString(lab.directory().resolve("sales.csv"), SALES);
      // The untimed turn builds and records what is missing.
      for (int turn = -1; turn < lab.method().runs(); turn++) {
        for (int i = 0; i < programs.size(); i++) {
          millis[i][Math.max(turn, 0)] = time(programs.get(i));
        }
      }
    } catch (IOException | InterruptedException failure) {
      throw new BenchException("a program could not run: " + failure, failure);
    }
    Report.Table table =
        lab.report()
            .table(
                "From the start of a process to its end",
                "Program",
                "ms",
                "Over the empty program");
    for (int i = 0; i < programs.size(); i++) {
      double median = StorageStudy.median(millis[i]);
      table.row(
          programs.get(i).title(), Math.round(median), median / StorageStudy.median(millis[0]));
    }
  }

  private static List<Program> programs() {
    String launcher = DISTRIBUTION.resolve("bin/sluice").toString();
    String one = "?column? ---------- 1 (1 row)";
    return List.of(
        new Program("", "An empty Java program", "", java("", Empty.class)),
        new Program(
            "checkout",
            "`./sluice -c 'SELECT 1'` in a checkout",
            one,
            List.of(ROOT.resolve("sluice").toString(), "-c", "SELECT 1")),
        new Program("select", "`sluice -c 'SELECT 1'`", one, List.of(launcher, "-c", "SELECT 1")),
        new Program(
            "csv",
            "`sluice -c` with sums by city over a small CSV file",
            "Lima,20 Oslo,42",
            List.of(
                launcher,
                "--format=csv",
                "--no-header",
                "-c",
                "SELECT city, sum(amount) FROM 'sales.csv' GROUP BY city ORDER BY city")),
        new Program(
            "jdbc",
            "`SELECT 1` through JDBC, with no flags and so no start-up cache",
            "1",
            java(File.pathSeparator + DISTRIBUTION.resolve("lib") + "/*", FirstQuery.class)));
  }

  private static List<String> java(String libraries, Class<?> main) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        ROOT.resolve("sluice-bench/target/classes") + libraries,
        main.getName());
  }

  private double time(Program program) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(program.command())
            .directory(lab.directory().toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("SLUICE_RECORD_STARTUP", "now");
    builder.environment().put("SLUICE_JAVA_OPTS", String.join(" ", lab.jvmOptions()));
    long start = System.nanoTime();
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.waitFor();
    double millis = (System.nanoTime() - start) / 1e6;
    if (status != 0 || !output.replaceAll("\\s+", " ").strip().equals(program.answer())) {
      throw new BenchException(
          "%s ended with status %d after printing: %s".formatted(program.title(), status, output));
    }
    return millis;
  }
}
