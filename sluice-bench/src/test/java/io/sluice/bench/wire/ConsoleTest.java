package io.sluice.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.Result;
import io.sluice.engine.Session;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Uses the console in headless Chromium. `-Dsluice.screenshots=DIR` saves what it sees.
class ConsoleTest {
  private static final String MARKUP = "</td><img src=x><script>alert(1)</script>&amp;%s";
  private static final String JOIN =
      "SELECT c.country, count(*), sum(o.total)\nFROM orders o JOIN customers c ON c.id = o.customer\nGROUP BY 1 ORDER BY 2 DESC";

  /// The least ratio, by WCAG 2, of any text to the nearest background behind it.
  private static final String CONTRAST =
      """
      (() => {
        const paint = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
        const luminance = colour => {
          paint.fillStyle = colour;
          paint.fillRect(0, 0, 1, 1);
          const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map(v => v / 255)
              .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
          return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        };
        const behind = each => {
          const colour = getComputedStyle(each).backgroundColor;
          return colour === 'rgba(0, 0, 0, 0)' ? behind(each.parentElement) : colour;
        };
        return Math.min(...[...document.body.querySelectorAll('*')]
            .map(each => luminance(getComputedStyle(each).color) / luminance(behind(each)))
            .map(ratio => Math.max(ratio, 1 / ratio)));
      })()""";

  private static Served served;
  private static Browser browser;
  private static String site;
  private static long analyzed;
  private static long marked;

  @BeforeAll
  static void logIn(@TempDir Path folder) throws IOException {
    browser = new Browser(folder);
    served = Served.withWeb(4);
    site = "http://127.0.0.1:" + served.webPort;
    analyzed =
        served.run(
            """
        CREATE TABLE customers DISTRIBUTE BY HASH (country) AS
          SELECT i AS id, 'NO' AS country FROM generate_series(1, 20000) g (i);
        CREATE TABLE orders DISTRIBUTE BY HASH (id) AS
          SELECT i AS id, i % 20000 AS customer, i % 97 AS total FROM generate_series(1, 50000) g (i);
        CREATE TABLE countries DISTRIBUTE BY REPLICATION AS SELECT 'NO' AS code;
        EXPLAIN ANALYZE\s"""
                + JOIN);
    marked =
        served.run(
            "CREATE TABLE \"%1$s\" (\"<b>\" text) DISTRIBUTE BY HASH (\"<b>\"); SELECT * FROM \"%1$s\""
                .formatted(MARKUP));
    assertThatThrownBy(() -> served.run("SELECT '" + MARKUP + "'::int"));
    browser.open(site.replace("//", "//sluice:" + URLEncoder.encode(Served.PASSWORD, UTF_8) + "@"));
  }

  @AfterAll
  static void close() throws IOException {
    try (Served _ = served;
        Browser _ = browser) {
      // Both are closed, even if one fails.
    }
  }

  @Test
  void everyPageIsLegibleAndAsksOnlyItsOwnServer() throws IOException {
    browser.requests.clear();
    browser.complaints.clear();
    for (String page : List.of("queries", "nodes", "tables", "queries/" + analyzed)) {
      for (String scheme : List.of("light", "dark")) {
        browser.emulate(scheme.equals("light") ? 1280 : 420, scheme);
        browser.open(site + "/" + page);
        assertThat(browser.evaluate(CONTRAST).asDouble())
            .as("%s %s", page, scheme)
            .isGreaterThanOrEqualTo(4.5);
        assertThat(browser.evaluate("document.documentElement.scrollWidth - innerWidth").asInt())
            .as(page)
            .isNotPositive();
        saveScreenshot(page.replaceAll("/.*", "-one") + "-" + scheme);
      }
    }
    assertThat(browser.requests)
        .isNotEmpty()
        .allMatch(url -> url.startsWith(site + "/") || url.equals("data:,"));
    assertThat(browser.complaints).isEmpty();
  }

  @Test
  void showsNodesAndTheSkewedTable() throws IOException {
    browser.open(site);
    browser.click("a[href='/nodes']");
    assertThat(browser.texts("td:first-child")).containsExactly("cn1", "dn1", "dn2", "dn3", "dn4");
    browser.click("a[href='/tables']");
    assertThat(browser.texts("tr:has(.skewed) td"))
        .startsWith("public.customers", "hash (country)", "20,000")
        .contains("skewed 4.00");
    assertThat(browser.texts("rect.hot")).singleElement().asString().contains("20,000 rows");
    assertThat(browser.texts("rect")).hasSize(16);
  }

  @Test
  void leadsFromAStatementToItsPlan() throws IOException {
    browser.open(site + "/queries?slowest");
    browser.click("a[href='/queries/" + analyzed + "']");
    assertThat(browser.texts("pre")).containsExactly("EXPLAIN ANALYZE " + JOIN);
    browser.click("a[href$='/plan']");
    assertThat(browser.texts(".operator h2")).anyMatch(heading -> heading.contains("Hash Join"));
  }

  @Test
  void usersTextStaysText() throws IOException {
    for (String page :
        List.of(
            "/queries?latest",
            "/queries?failed",
            "/tables",
            "/queries/" + marked,
            "/queries/" + (marked + 1),
            "/queries/" + marked + "/plan")) {
      browser.open(site + page);
      assertThat(browser.texts("main").getFirst()).as(page).contains(MARKUP);
      assertThat(browser.texts("img, script")).as(page).isEmpty();
    }
  }

  @Test
  void thePolicyLetsNoScriptRun() throws IOException {
    browser.open(site);
    assertThat(
            browser
                .evaluate(
                    """
        const script = document.createElement('script');
        script.textContent = 'window.hasRun = true';
        document.body.append(script);
        String(window.hasRun)""")
                .asText())
        .isEqualTo("undefined");
  }

  @Test
  void itsOwnButtonCancelsAndAnotherPagesDoesNot() throws Exception {
    // It holds its place without using a processor, since its rows are never fetched.
    String text = "SELECT * FROM generate_series(1, 1000000000000)";
    try (Session session = served.database.connect();
        Result result = session.execute(text)) {
      browser.emulate(1280, "dark");
      browser.open(site);
      saveScreenshot("running");
      assertThat(browser.texts("#running code")).containsExactly(text);
      String action = browser.evaluate("document.querySelector('form').action").asText();
      browser.open("data:text/html,<form method=post action='" + action + "'><button>");
      browser.click("button");
      assertThat(browser.texts("body"))
          .containsExactly("the request did not come from the console");

      browser.open(site);
      assertThat(browser.texts("#running .badge")).containsExactly("running");
      browser.click("#running button");
      assertThat(browser.texts("#running .badge")).containsExactly("cancelling");
      assertThatThrownBy(result::next).hasMessage("canceling statement due to user request");
      browser.click("a[href='/queries?failed']");
      assertThat(browser.texts("#ended .badge")).containsExactly("cancelled", "failed");
    }
  }

  private static void saveScreenshot(String name) throws IOException {
    String folder = System.getProperty("sluice.screenshots");
    if (folder != null) {
      browser.saveScreenshot(Path.of(folder, name + ".png"));
    }
  }
}
