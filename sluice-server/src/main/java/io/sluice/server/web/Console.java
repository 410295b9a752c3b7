package io.sluice.server.web;

import io.sluice.engine.Monitor;
import io.sluice.plan.catalog.QueryStatus;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Finds the page for one request of a user who has logged in.
final class Console {
  private static final Pattern QUERY = Pattern.compile("/queries/(\\d{1,18})(|/plan|/cancel)");

  /// The picture styles its own elements, and has no script.
  private static final String PLAN_POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'; sandbox";

  private final Monitor monitor;
  private final String path;
  private final List<String> options;
  private final Frame frame;

  Console(Monitor monitor, String path, @Nullable String options) {
    this.monitor = monitor;
    this.path = path;
    this.options = options == null ? List.of() : List.of(options.split("&", -1));
    frame = new Frame(monitor.userName());
  }

  static boolean changes(String path) {
    return path.endsWith("/cancel");
  }

  Reply answer() {
    Matcher query = QUERY.matcher(path);
    if (query.matches()) {
      return monitor
          .query(Long.parseLong(query.group(1)))
          .map(found -> answer(found, query.group(2)))
          .orElseGet(this::forgotten);
    }
    return switch (path) {
      case "/", "/queries" -> {
        QueriesPage page = QueriesPage.of(monitor, options);
        Reply reply = frame.page(200, "Queries", page.html());
        yield page.isLive() ? reply.with("Refresh", "2") : reply;
      }
      case "/nodes" -> frame.page(200, "Nodes", NodesPage.of(monitor.nodes()));
      case "/tables" -> frame.page(200, "Tables", TablesPage.of(monitor.tables()));
      default -> missing("There is no such page.");
    };
  }

  private Reply answer(QueryStatus query, String part) {
    return switch (part) {
      case "/plan" ->
          monitor
              .plan(query.id())
              .map(plan -> Reply.html(200, plan.html(), PLAN_POLICY))
              .orElseGet(() -> missing(QueryPage.NO_PLAN));
      case "/cancel" -> cancel(query);
      default -> frame.page(200, "Queries", QueryPage.of(query, monitor.hasPlan(query.id())));
    };
  }

  /// After a restart, an old page's id means another statement.
  private Reply cancel(QueryStatus query) {
    if (!options.contains(QueryPage.startOption(query))) {
      return forgotten();
    }
    monitor.cancelQuery(query.id());
    return Reply.seeOther("/queries");
  }

  private Reply forgotten() {
    return missing("This statement is not among the recent ones.");
  }

  private Reply missing(String reason) {
    return frame.page(
        404, "Not found", Html.of("<h1>Not found</h1><p class=\"card empty\">%s</p>", reason));
  }
}
