package io.sluice.plan.explain;

import static io.sluice.plan.explain.HtmlText.escape;
import static java.util.Objects.requireNonNull;

import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A page that draws the plan as a graph, with rows flowing upwards. It has no script, and asks for
/// nothing.
///
/// One input of each operator stands right below it, and the others to the right. The one below is
/// that which needs the most columns, so a plan of any size needs few. The browser places the boxes
/// and stretches the lines between them.
final class HtmlLayout {
  private static final int THINNEST_STREAM_PIXELS = 4;
  private static final int STREAM_PIXEL_RANGE = 26;

  private final StringBuilder html = new StringBuilder();
  private final Explanation explanation;
  private final ObservedPlan plan;
  private final List<Entry> entries = new ArrayList<>();
  private final IdentityHashMap<Entry, Integer> columnCounts = new IdentityHashMap<>();
  private final HtmlCards cards;
  private final long mostBytes;

  private HtmlLayout(Explanation explanation, ObservedPlan plan, Entry root) {
    this.explanation = explanation;
    this.plan = plan;
    measure(root);
    mostBytes = entries.stream().mapToLong(entry -> streamBytes(entry).orElse(0L)).max().orElse(0);
    long totalNanos =
        plan.operators().stream()
            .flatMap(node -> plan.profilesOf(node).stream())
            .mapToLong(OperatorProfile::cpuNanos)
            .sum();
    cards = new HtmlCards(html, plan, explanation.findings(), totalNanos);
  }

  static String page(Explanation explanation, ObservedPlan plan, Entry root) {
    HtmlLayout layout = new HtmlLayout(explanation, plan, root);
    layout.addPage(root);
    return layout.html.toString();
  }

  private void addPage(Entry root) {
    html.append(
        """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Sluice plan</title>
        <link rel="icon" href="data:,">
        <style>
        %s</style>
        </head>
        <body>
        """
            .formatted(styleSheet()));
    addHeader();
    html.append("<main>\n");
    addTree(root);
    html.append("</main>\n</body>\n</html>");
  }

  private void addHeader() {
    boolean isLocal = plan.placed().kind() == PlacedPlan.Kind.LOCAL;
    html.append(
        "<header><h1>Plan%s</h1>\n<p class=\"totals\">"
            .formatted(isLocal ? "" : ": " + explanation.kind()));
    if (!isLocal) {
      addTotal(
          String.valueOf(plan.placed().nodes().size()),
          "of " + explanation.nodeCount() + " data nodes");
    }
    Explanation.Run run = explanation.run();
    if (run == null) {
      html.append("<span>not measured</span>");
    } else if (!isLocal) {
      long bytes =
          plan.operators().stream()
              .mapToLong(node -> plan.counter(node, ObservedPlan.BYTES_SENT))
              .sum();
      addTotal(Units.bytes(bytes), "sent");
    }
    if (run != null && explanation.options().summary()) {
      addTotal(Units.time(run.planningNanos()), "planning");
      addTotal(Units.time(run.executionNanos()), "execution");
      addTotal(Units.bytes(run.peakBytes()), "peak memory");
    }
    html.append("</p>\n");
    String reason = plan.placed().reason();
    if (run == null && reason != null) {
      html.append("<p>Reason: ").append(escape(reason)).append("</p>\n");
    }
    cards.addFindingList();
    html.append("</header>\n");
  }

  private void addTotal(String amount, String meaning) {
    html.append("<span><b>%s</b> %s</span>".formatted(amount, meaning));
  }

  /// A grid of two columns. An operator with several inputs has a row to itself, and in the next
  /// row the chain of operators below it stands beside its other inputs.
  private void addTree(Entry top) {
    html.append("<div class=\"tree\">\n<div class=\"chain\">\n");
    Entry fork = top;
    for (Entry entry = top; ; ) {
      List<Entry> sides = sidesOf(entry);
      if (sides.isEmpty()) {
        cards.add(entry);
      } else {
        endChain(fork, fork == entry);
        fork = entry;
        html.append("<div class=\"chain\">");
        cards.add(entry);
        html.append("</div>\n");
        if (sides.size() == 1) {
          addLine("elbow", entry, sides.getFirst());
        } else {
          html.append("<div class=\"line elbow rail\"></div>\n");
        }
        html.append("<div class=\"chain\">\n");
      }
      if (entry.children().isEmpty()) {
        break;
      }
      Entry below = belowOf(entry);
      addLine(sidesOf(below).isEmpty() ? "up" : "up stretched", entry, below);
      entry = below;
    }
    endChain(fork, false);
    html.append("</div>\n");
  }

  /// @param isEmpty whether the chain is the one above the tree's top
  private void endChain(Entry fork, boolean isEmpty) {
    html.append("</div>\n");
    List<Entry> sides = isEmpty ? List.of() : sidesOf(fork);
    if (sides.isEmpty()) {
      return;
    }
    html.append("<div class=\"sides\">\n");
    for (Entry side : sides) {
      html.append(sides.size() == 1 ? "<div>" : "<div class=\"branch\">");
      addLine(sides.size() == 1 ? "riser" : "stub", fork, side);
      addTree(side);
      html.append("</div>\n");
    }
    html.append("</div>\n");
  }

  private void addLine(String shape, Entry parent, Entry child) {
    Optional<Long> sent = streamBytes(parent);
    Optional<Long> bytes = streamBytes(child).or(() -> sent);
    boolean isCte = parent.ctes().stream().anyMatch(cte -> cte == child);
    html.append("<div class=\"line ").append(shape).append(isCte ? " cte" : "");
    if (bytes.isPresent()) {
      double share = mostBytes == 0 ? 0 : (double) bytes.get() / mostBytes;
      html.append(" stream\" style=\"--width:")
          .append(Math.round(THINNEST_STREAM_PIXELS + share * STREAM_PIXEL_RANGE))
          .append("px");
    }
    html.append("\">");
    String label = "";
    if (sent.isPresent() && (explanation.run() != null || explanation.estimates() != null)) {
      label =
          "<b>%s%s</b>"
              .formatted(explanation.run() == null ? "about " : "", Units.bytes(sent.get()));
    } else if (!isCte && parts(parent).anyMatch(Plan.Join.class::isInstance)) {
      label = child == parent.inputs().getFirst() ? "probe" : "build";
    }
    if (!label.isEmpty() && !shape.equals("elbow")) {
      html.append("<span>").append(label).append("</span>");
    }
    html.append("</div>\n");
  }

  /// What it sent or else is expected to; empty unless the entry is a stream.
  private Optional<Long> streamBytes(Entry entry) {
    return parts(entry)
        .flatMap(
            part ->
                part instanceof Plan.Stream stream && !plan.isHidden(stream)
                    ? Stream.of(stream)
                    : Stream.empty())
        .findFirst()
        .map(
            stream ->
                explanation.run() == null
                    ? expectedBytes(stream)
                    : plan.counter(stream, ObservedPlan.BYTES_SENT));
  }

  private long expectedBytes(Plan.Stream stream) {
    List<Estimate> estimates = explanation.estimates();
    if (estimates == null) {
      return 0;
    }
    Estimate sent = estimates.get(plan.indexOf(stream.input()));
    int receivers = Math.max(plan.nodesOf(stream).size(), 1);
    double copies = plan.streamType(stream).equals("BROADCAST") ? receivers : 1;
    boolean isAmongDataNodes =
        stream.senders() != Site.COORDINATOR && plan.site(stream) != Site.COORDINATOR;
    double leaving = isAmongDataNodes ? 1 - 1.0 / explanation.nodeCount() : 1;
    return Math.round(sent.rows() * sent.rowBytes() * copies * leaving);
  }

  private Stream<Plan> parts(Entry entry) {
    return entry.operators().stream().map(plan.operators()::get);
  }

  /// Lists the entries, and works out how many columns each needs with all that is below it.
  private void measure(Entry entry) {
    entries.add(entry);
    entry.children().forEach(this::measure);
    int beside = sidesOf(entry).stream().mapToInt(this::columnCount).max().orElse(0);
    int below = entry.children().isEmpty() ? 1 : columnCount(belowOf(entry));
    columnCounts.put(entry, Math.max(below, beside + 1));
  }

  private int columnCount(Entry entry) {
    return requireNonNull(columnCounts.get(entry));
  }

  private Entry belowOf(Entry entry) {
    return Collections.max(
        entry.inputs().isEmpty() ? entry.ctes() : entry.inputs(),
        Comparator.comparingInt(this::columnCount));
  }

  private List<Entry> sidesOf(Entry entry) {
    if (entry.children().isEmpty()) {
      return List.of();
    }
    Entry below = belowOf(entry);
    return entry.children().stream().filter(child -> child != below).toList();
  }

  private static String styleSheet() {
    try (InputStream css = requireNonNull(HtmlLayout.class.getResourceAsStream("plan.css"))) {
      return new String(css.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
