package io.sluice.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A file under `workloads/`. Each statement follows a comment, either `-- table NAME PLACEMENT` or
/// `-- case NAME`. `{1000}` is a number that grows with the scale, and `{x.csv}` a file of public
/// data.
record WorkloadScript(List<Table> tables, List<Case> cases) {
  /// @param query what DuckDB runs to generate it
  record Table(String name, String placement, String query) {}

  private static final Pattern SECTION =
      Pattern.compile("(?ms)^-- (table|case) (\\S+) ?(.*?)$(.*?)(?=^-- |\\z)");
  private static final Pattern SIZE = Pattern.compile("\\{(\\d+)}");
  private static final Pattern PUBLIC_FILE = Pattern.compile("\\{([\\w-]+\\.\\w+)}");

  static WorkloadScript read(String name, double scale) {
    String script =
        SIZE.matcher(text(name))
            .replaceAll(
                size ->
                    String.valueOf(Math.max(Math.round(Long.parseLong(size.group(1)) * scale), 1)));
    script =
        PUBLIC_FILE
            .matcher(script)
            .replaceAll(
                file -> Matcher.quoteReplacement(Sql.literal(Programs.publicFile(file.group(1)))));
    List<Table> tables = new ArrayList<>();
    List<Case> cases = new ArrayList<>();
    for (Matcher section = SECTION.matcher(script); section.find(); ) {
      String sql = section.group(4).strip();
      if (section.group(1).equals("table")) {
        tables.add(new Table(section.group(2), section.group(3), sql));
      } else {
        cases.add(Case.query(section.group(2), Step.of(sql)));
      }
    }
    return new WorkloadScript(tables, cases);
  }

  static String text(String name) {
    try (InputStream text =
        WorkloadScript.class.getResourceAsStream("/workloads/" + name + ".sql")) {
      return new String(requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
