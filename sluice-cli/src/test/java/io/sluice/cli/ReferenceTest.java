package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The examples of the manual run, a page to a database, and print what the page shows.
class ReferenceTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)```sql\n(.*?)```\n(?:\\s*```text\n(.*?)```)?");
  private static final Pattern FILE_NAME =
      Pattern.compile(
          "(?:(?:FROM|JOIN|TO|DESCRIBE|SUMMARIZE) '(?=[^' ]+\\.[a-z]+'|[^' ]+' \\(FORMAT)|BACKUP TO '|read_\\w+\\(')");
  private static final String DIVIDER = "SELECT 1 AS end_of_example WHERE false";

  static List<Path> pages() throws IOException {
    Path docs = Path.of(System.getProperty("sluice.root"), "docs");
    try (Stream<Path> pages = Files.walk(docs)) {
      return pages
          .filter(
              page ->
                  Files.isRegularFile(page) && page.toString().endsWith(".md") && hasExamples(page))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesPrintWhatThePageShows(Path page, @TempDir Path folder) throws IOException {
    String text = Files.readString(page);
    List<MatchResult> examples = EXAMPLE.matcher(text).results().toList();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--nodes",
                page.getParent().endsWith("cluster") || page.endsWith("nodes.md") ? "4" : "1"));
    if (text.contains("BACKUP TO")) {
      arguments.add(folder.resolve("db").toString());
    }
    examples.forEach(
        example ->
            Collections.addAll(arguments, "-c", inFolder(example.group(1), folder), "-c", DIVIDER));

    var run = SluiceCommandTest.run("", arguments.toArray(String[]::new));

    assertThat(examples).isNotEmpty();
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err().lines())
        .as("warnings that the page does not show")
        .allMatch(text::contains);
    String[] outputs =
        run.out().replace(folder + "/", "").split(" end_of_example\n-+\n\\(0 rows\\)\n", -1);
    for (int i = 0; i < examples.size(); i++) {
      String shown = examples.get(i).group(2);
      if (shown != null) {
        assertThat(trimmed(outputs[i])).as(examples.get(i).group(1)).contains(trimmed(shown));
      }
    }
  }

  private static boolean hasExamples(Path page) {
    try {
      return EXAMPLE.matcher(Files.readString(page)).find();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /// The files that an example names lie in a folder of the page's own.
  private static String inFolder(String sql, Path folder) {
    return FILE_NAME.matcher(sql).replaceAll("$0" + Matcher.quoteReplacement(folder + "/"));
  }

  private static String trimmed(String text) {
    return text.replaceAll("(?m) +$", "").stripTrailing();
  }
}
