package io.sluice.server.web;

import io.sluice.plan.catalog.QueryStatus;
import io.sluice.plan.explain.Units;
import java.time.temporal.ChronoUnit;

/// Shows one statement, with the picture of its plan.
final class QueryPage {
  static final Html HIDDEN = Html.of("<span class=\"faint\">another user’s statement</span>");
  static final String NO_PLAN = "No plan is kept for this statement.";

  private QueryPage() {}

  static Html of(QueryStatus query, boolean hasPlan) {
    QueryStatus.Details details = query.details();
    Html time =
        Html.tile(
            Units.time(query.duration().toNanos()), query.state().hasEnded() ? "in all" : "so far");
    return Html.of(
        """
        <div class="bar"><h1>Statement %s %s</h1>%s</div>
        <p class="faint">Started by %s in session %s, at %s.</p>
        %s""",
        query.id(),
        Html.badge(query.state().label()),
        cancelButton(query),
        query.user(),
        query.pid(),
        query.start().truncatedTo(ChronoUnit.SECONDS),
        details == null
            ? Html.of("<div class=\"tiles\">%s</div><p class=\"card empty\">%s</p>", time, HIDDEN)
            : details(query, details, time, hasPlan));
  }

  static Html cancelButton(QueryStatus query) {
    return query.details() == null
            || query.state().hasEnded()
            || query.state() == QueryStatus.State.CANCELLING
        ? Html.NONE
        : Html.of(
            "<form method=\"post\" action=\"/queries/%s/cancel?%s\"><button>Cancel</button></form>",
            query.id(), startOption(query));
  }

  static String startOption(QueryStatus query) {
    return "started=" + query.start().toEpochMilli();
  }

  private static Html details(
      QueryStatus query, QueryStatus.Details details, Html time, boolean hasPlan) {
    QueryStatus.Failure failure = details.failure();
    return Html.of(
        "<div class=\"tiles\">%s%s%s%s</div>\n<pre class=\"card\">\n%s</pre>\n%s%s",
        time,
        Html.tile(Units.count(details.rows()), details.rows() == 1 ? "row" : "rows"),
        Html.tile(Units.bytes(details.peakBytes()), "peak memory"),
        Html.tile(Units.bytes(details.spilledBytes()), "spilled"),
        details.text(),
        failure == null
            ? Html.NONE
            : Html.of(
                "<p class=\"card error\"><b>%s</b> %s</p>",
                failure.state().code(), failure.message()),
        hasPlan
            ? Html.of(
                """
            <div class="bar"><h2>Plan</h2><nav><a href="/queries/%1$s/plan">Open on its own</a></nav></div>
            <iframe class="card" title="Plan" src="/queries/%1$s/plan"></iframe>""",
                query.id())
            : Html.of("<h2>Plan</h2><p class=\"card empty\">%s</p>", NO_PLAN));
  }
}
