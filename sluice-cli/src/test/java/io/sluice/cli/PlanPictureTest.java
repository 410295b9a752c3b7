package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Saves HTML plans from the shell, and asks headless Chromium what it makes of them.
class PlanPictureTest {
  private static final String MARKUP = "</h2><img src=x><script>alert(1)</script>&amp;%s";
  private static final String TABLES =
      """
      SET stream_min_rows = 1000;
      CREATE TABLE even DISTRIBUTE BY HASH (a) AS
      SELECT i AS a, 5001 - i AS b FROM generate_series(1, 5000) g (i);
      CREATE TABLE "%1$s" DISTRIBUTE BY HASH (k) AS
      SELECT i AS "<b>", i %% 2 * i AS k, '' AS note FROM generate_series(1, 5000) g (i);
      """
          .formatted(MARKUP);
  private static final List<String> PAGES = List.of("skewed", "large", "wide", "planned");

  private static final Map<String, String> FACTS = new HashMap<>();

  @BeforeAll
  static void drawAndInspect(@TempDir Path folder) throws IOException, InterruptedException {
    String browser =
        output(folder, List.of(System.getProperty("sluice.root") + "/scripts/chromium")).strip();
    assumeTrue(!browser.isEmpty(), "Chromium is not installed");
    String marked = "SELECT count(*) FROM \"%1$s\" WHERE note <> '%1$s'".formatted(MARKUP);
    String joins =
        IntStream.range(1, 6)
            .mapToObj(i -> " JOIN even e%d ON e%d.b = e%1$d.b".formatted(i, i - 1))
            .collect(
                Collectors.joining(
                    "", "SELECT e0.a, count(*) FROM even e0", " WHERE e0.a > %d GROUP BY 1"));
    String unions =
        IntStream.range(0, 4).mapToObj(joins::formatted).collect(Collectors.joining(" UNION ALL "));
    String moved = "SELECT max(x.a + y.a) FROM even x FULL JOIN even y ON x.a = y.b";
    save(folder, "skewed", 4, "ANALYZE,", marked);
    save(folder, "large", 3, "ANALYZE,", unions);
    save(folder, "wide", 64, "ANALYZE,", "SELECT count(*) FROM even");
    save(folder, "planned", 4, "", moved);
    save(folder, "moved", 4, "ANALYZE,", moved);

    Path inspector = folder.resolve("inspect-plans.html");
    try (InputStream page = PlanPictureTest.class.getResourceAsStream("/inspect-plans.html")) {
      Files.copy(page, inspector);
    }
    List<String> command =
        new ArrayList<>(List.of(browser, "--host-resolver-rules=MAP * ~NOTFOUND"));
    Collections.addAll(
        command,
        """
        --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"""
            .split("\\s", -1));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.add("--user-data-dir=" + folder.resolve("profile"));
    command.add(inspector.toUri() + "?moved&" + String.join("&", PAGES));
    Pattern.compile("(\\w+\\.\\w+\\.\\w+)=(\\S*)\n")
        .matcher(output(folder, command))
        .results()
        .forEach(
            fact ->
                FACTS.put(fact.group(1), URLDecoder.decode(fact.group(2), StandardCharsets.UTF_8)));
    assertThat(FACTS).as(Files.readString(folder.resolve("errors"))).isNotEmpty();
  }

  @Test
  void everyPageIsLegibleInLightAndDarkAndAsksForNothing() {
    for (String page : PAGES) {
      assertThat(number(page + ".light.luminance")).isGreaterThan(0.8);
      assertThat(number(page + ".dark.luminance")).isLessThan(0.1);
      for (String view : List.of(page + ".light.", page + ".dark.")) {
        assertThat(number(view + "contrast")).as(view).isGreaterThanOrEqualTo(4.5);
        for (String fault : List.of("overlaps", "overflows", "requests", "deadLinks")) {
          assertThat(number(view + fault)).as(view + fault).isZero();
        }
      }
    }
  }

  @Test
  void namesAndLiteralsStayText() {
    assertThat(FACTS.get("skewed.light.tags").split(" ", -1)).doesNotContain("img", "script");
    assertThat(FACTS.get("skewed.light.text"))
        .contains(
            "(note <> '" + MARKUP + "')",
            "ALTER TABLE \"" + MARKUP + "\" DISTRIBUTE BY HASH (\"<b>\");");
  }

  @Test
  void findingStandsAtItsOperatorWithTheBusyNodeMarked() {
    assertThat(FACTS.get("skewed.light.flagged")).isEqualTo("Seq Scan on \"" + MARKUP + "\"");
    assertThat(number("skewed.light.hotBars")).isOne();
  }

  @Test
  void largePlanFitsAScreensWidth() {
    assertThat(number("large.light.operators")).isGreaterThanOrEqualTo(60);
    assertThat(number("large.light.width")).isLessThan(1600);
  }

  @Test
  void eachOf64NodesHasAVisibleBar() {
    assertThat(number("wide.light.bars")).isEqualTo(64);
    assertThat(number("wide.light.barWidth")).isGreaterThan(3);
  }

  /// The gather carries a row from each node, and the redistribute a whole table.
  @Test
  void streamsAreAsThickAsTheirBytes() {
    assertThat(FACTS.get("moved.light.streams")).isEqualTo("4 30");
    assertThat(FACTS.get("planned.light.streams")).isEqualTo("4 30");
  }

  private static double number(String key) {
    assertThat(FACTS).containsKey(key);
    return Double.parseDouble(FACTS.get(key));
  }

  private static void save(Path folder, String name, int nodes, String analyze, String query)
      throws IOException {
    String explain = "EXPLAIN (" + analyze + " FORMAT HTML) " + query;
    var run =
        SluiceCommandTest.run(
            "", "--nodes", String.valueOf(nodes), "--format", "raw", "-c", TABLES, "-c", explain);
    assertThat(run.out()).as(run.err()).startsWith("<!DOCTYPE html>").endsWith("</html>\n");
    Files.writeString(folder.resolve(name + ".html"), run.out());
  }

  private static String output(Path folder, List<String> command)
      throws IOException, InterruptedException {
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(output.toFile())
            .redirectError(folder.resolve("errors").toFile())
            .start();
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(output);
  }
}
