package io.sluice.server.web;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.Monitor;
import io.sluice.plan.catalog.QueryStatus;
import io.sluice.plan.explain.Units;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Lists the statements that run, and the latest that have ended.
///
/// @param isLive whether the browser loads it again by itself
record QueriesPage(Monitor monitor, Choice choice, boolean isLive) {
  private static final String LIVE = "live";
  private static final int MAX_ENDED = 100;
  private static final int MAX_CHARACTERS = 240;
  private static final String HEADINGS =
      "#Id, State, Statement, User, Started, #Time, #Rows, #Memory, #Spilled";
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /// Which of those that have ended are shown, and in what order.
  enum Choice {
    LATEST,
    SLOWEST,
    FAILED;

    String option() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static QueriesPage of(Monitor monitor, List<String> options) {
    return new QueriesPage(
        monitor,
        Stream.of(Choice.values())
            .filter(each -> options.contains(each.option()))
            .findFirst()
            .orElse(Choice.LATEST),
        options.contains(LIVE));
  }

  Html html() {
    Map<Boolean, List<QueryStatus>> byEnd =
        monitor.queries().stream()
            .collect(Collectors.partitioningBy(query -> query.state().hasEnded()));
    List<Html> running = requireNonNull(byEnd.get(false)).stream().map(QueriesPage::row).toList();
    List<Html> ended =
        chosen(requireNonNull(byEnd.get(true))).limit(MAX_ENDED).map(QueriesPage::row).toList();
    return Html.of(
        """
        <div class="bar"><h1>Queries</h1><nav>%s</nav></div>
        <div class="tiles">%s</div>
        <h2>Running</h2>
        <section id="running">%s</section>
        <div class="bar"><h2>Ended</h2><nav>%s</nav></div>
        <section id="ended">%s</section>
        """,
        Frame.link(
            target(choice, !isLive), isLive ? "Stop refreshing" : "Refresh every 2 s", isLive),
        tiles(),
        Html.table(HEADINGS + ",", running, "Nothing is running."),
        Html.join(
            Stream.of(Choice.values())
                .map(each -> Frame.link(target(each, isLive), each.option(), each == choice))),
        Html.table(HEADINGS, ended, "There are none."));
  }

  private Html tiles() {
    Monitor.Load load = monitor.load();
    return Html.join(
        Stream.of(
            Html.tile(load.statements().getOrDefault(QueryStatus.State.RUNNING, 0L), "running"),
            Html.tile(
                load.statements().getOrDefault(QueryStatus.State.QUEUED, 0L), "waiting for memory"),
            Html.tile(
                load.sessions().values().stream().mapToLong(Long::longValue).sum(), "connected"),
            Html.tile(
                Units.bytes(load.usedBytes()), "in use, of " + Units.bytes(load.limitBytes()))));
  }

  private Stream<QueryStatus> chosen(List<QueryStatus> ended) {
    return switch (choice) {
      case LATEST ->
          ended.stream()
              .sorted(
                  Comparator.comparing((QueryStatus query) -> query.start().plus(query.duration()))
                      .reversed());
      case SLOWEST -> ended.stream().sorted(Comparator.comparing(QueryStatus::duration).reversed());
      case FAILED ->
          ended.reversed().stream().filter(query -> query.state() != QueryStatus.State.FINISHED);
    };
  }

  private static String target(Choice choice, boolean isLive) {
    return "/queries?" + choice.option() + (isLive ? "&" + LIVE : "");
  }

  private static Html row(QueryStatus query) {
    QueryStatus.Details details = query.details();
    return Html.of(
        """
        <tr><td class="number"><a href="/queries/%1$s">%1$s</a></td><td>%2$s</td><td class="statement">%3$s</td>\
        <td class="user">%4$s</td><td title="%5$s">%6$s</td>%7$s%8$s%9$s</tr>""",
        query.id(),
        Html.badge(query.state().label()),
        details == null ? QueryPage.HIDDEN : statement(query, details),
        query.user(),
        query.start(),
        CLOCK.format(query.start()) + " UTC",
        Html.number(Units.time(query.duration().toNanos())),
        details == null
            ? Html.of("<td colspan=\"3\"></td>")
            : Html.join(
                Stream.of(
                        Units.count(details.rows()),
                        bytes(details.peakBytes()),
                        bytes(details.spilledBytes()))
                    .map(Html::number)),
        query.state().hasEnded()
            ? Html.NONE
            : Html.of("<td>%s</td>", QueryPage.cancelButton(query)));
  }

  private static Html statement(QueryStatus query, QueryStatus.Details details) {
    QueryStatus.Failure failure = details.failure();
    return Html.of(
        "<a href=\"/queries/%s\"><code>%s</code></a>%s",
        query.id(),
        start(details.text()),
        failure == null
            ? Html.NONE
            : Html.of("<p class=\"error\">%s</p>", start(failure.message())));
  }

  private static String bytes(long count) {
    return count == 0 ? "–" : Units.bytes(count);
  }

  private static String start(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return line.codePointCount(0, line.length()) <= MAX_CHARACTERS
        ? line
        : line.substring(0, line.offsetByCodePoints(0, MAX_CHARACTERS)) + "…";
  }
}
