package io.sluice.plan.explain;

import static io.sluice.plan.explain.HtmlText.escape;

import java.util.List;

/// Draws each operator of the HTML page as a box, with its rows per node and its findings.
final class HtmlCards {
  /// With more nodes than this, the bars stand close together.
  private static final int MAX_SPACED_BARS = 16;

  private final StringBuilder html;
  private final ObservedPlan plan;
  private final List<Finding> findings;
  private final long totalNanos;

  HtmlCards(StringBuilder html, ObservedPlan plan, List<Finding> findings, long totalNanos) {
    this.plan = plan;
    this.html = html;
    this.findings = findings;
    this.totalNanos = totalNanos;
  }

  /// Findings about the whole statement in full, and links to the others.
  void addFindingList() {
    findings.stream()
        .filter(finding -> finding.operator() == Finding.STATEMENT)
        .forEach(this::addFinding);
    html.append("<nav>");
    for (int i = 0; i < findings.size(); i++) {
      Finding finding = findings.get(i);
      if (finding.operator() != Finding.STATEMENT) {
        html.append(
            "<a href=\"#finding-%d\"><b>%s</b> %s</a>\n"
                .formatted(i, finding.kind().label, escape(finding.subject())));
      }
    }
    html.append("</nav>\n");
  }

  void add(Entry entry) {
    List<Finding> own =
        findings.stream()
            .filter(finding -> entry.operators().contains(finding.operator()))
            .toList();
    html.append("<section class=\"operator%s\">".formatted(own.isEmpty() ? "" : " flagged"));
    if (entry.cpuNanos() != null) {
      addTime(entry.cpuNanos());
    }
    html.append(
        "<h2>%s<span>%s</span></h2>\n"
            .formatted(escape(entry.heading().type()), escape(entry.heading().subject())));
    addFigures(entry);
    entry.facts().forEach(this::addFact);
    PerNode rows = entry.rows();
    if (rows != null && rows.nodes().size() > 1 && rows.total() > 0) {
      addBars(rows, own.stream().anyMatch(finding -> finding.kind() == Finding.Kind.SKEW));
    }
    own.forEach(this::addFinding);
    html.append("</section>\n");
  }

  private void addFigures(Entry entry) {
    html.append("<p class=\"figures\">");
    PerNode rows = entry.rows();
    if (rows != null) {
      String place =
          rows.nodes().size() == 1 ? " on " + plan.nodeName(rows.nodes().getFirst()) : "";
      html.append(
          entry.wasExecuted()
              ? "<span><b>%s</b> row%s%s</span>"
                  .formatted(Units.count(rows.total()), rows.total() == 1 ? "" : "s", place)
              : "<span>never executed</span>");
    }
    Long expected = entry.estimatedRows();
    if (expected != null) {
      html.append(
          (rows == null ? "<span><b>%s</b> rows expected</span>" : "<span>%s expected</span>")
              .formatted(Units.count(expected)));
    }
    html.append("</p>\n");
  }

  private void addTime(PerNode nanos) {
    long percent = Math.round(100.0 * nanos.total() / Math.max(totalNanos, 1));
    html.append(
        "<span class=\"time\" style=\"--share:%1$d%%\" title=\"%1$d%% of the CPU time\">%2$s</span>"
            .formatted(percent, Units.time(nanos.total())));
  }

  /// A count of nothing is left out.
  private void addFact(String label, Object value) {
    String text = TextLayout.fact(value);
    if (value instanceof Long amount) {
      if (amount == 0) {
        return;
      }
      text = label.contains("Bytes") ? Units.bytes(amount) : Units.count(amount);
    }
    html.append(
        "<p class=\"fact\"><span>%s%s</span>%s</p>\n"
            .formatted(escape(label), TextLayout.separator(label), escape(text)));
  }

  private void addBars(PerNode rows, boolean marksSkew) {
    List<Integer> nodes = rows.nodes();
    html.append(
        "<div class=\"bars%s\" style=\"--mean:%d%%\">"
            .formatted(nodes.size() > MAX_SPACED_BARS ? " many" : "", percent(rows.mean(), rows)));
    for (int node : nodes) {
      long count = rows.amounts().get(node);
      boolean isHot = marksSkew && (double) count > PerNode.SKEW_LIMIT * rows.mean();
      html.append(
          "<i%s style=\"--rows:%d%%\" title=\"%s: %s rows\"></i>"
              .formatted(
                  isHot ? " class=\"hot\"" : "",
                  percent((double) count, rows),
                  plan.nodeName(node),
                  Units.count(count)));
    }
    html.append(
        "</div>\n<p class=\"range\"><span>%s%s per node</span>"
            .formatted(
                rows.min() == rows.max() ? "" : Units.count(rows.min()) + " to ",
                Units.count(rows.max())));
    if (rows.isSkewed()) {
      html.append(
          "<span>%s: %s × mean</span>"
              .formatted(
                  plan.nodeName(rows.busiest()), Units.rounded((double) rows.max() / rows.mean())));
    }
    html.append("</p>\n");
  }

  private static long percent(double count, PerNode rows) {
    return (long) Math.ceil(100 * count / (double) rows.max());
  }

  private void addFinding(Finding finding) {
    String subject = finding.operator() == Finding.STATEMENT ? finding.subject() + ": " : "";
    html.append(
            "<aside class=\"finding\" id=\"finding-%d\"><b>%s</b>\n"
                .formatted(findings.indexOf(finding), finding.kind().label))
        .append("<p>%s.</p>\n".formatted(escape(subject + finding.problem())))
        .append(
            (finding.isAdvice() ? "<p>Remedy: %s.</p>" : "<code>%s</code>")
                .formatted(escape(finding.remedy())))
        .append("</aside>\n");
  }
}
