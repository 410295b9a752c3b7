package io.sluice.server.web;

import io.sluice.plan.explain.HtmlText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Markup. Whatever else goes into it is escaped, so that users' text stays text.
record Html(String markup) {
  static final Html NONE = new Html("");

  static Html of(String template, Object... values) {
    return new Html(
        template.formatted(
            Stream.of(values)
                .map(
                    value ->
                        value instanceof Html html
                            ? html.markup
                            : HtmlText.escape(value.toString()))
                .toArray()));
  }

  static Html join(Stream<Html> parts) {
    return new Html(parts.map(Html::markup).collect(Collectors.joining("\n")));
  }

  /// @param headings with commas between them. One that starts with `#` stands over numbers.
  static Html table(String headings, List<Html> rows, String ifEmpty) {
    if (rows.isEmpty()) {
      return of("<p class=\"card empty\">%s</p>", ifEmpty);
    }
    Stream<Html> heads =
        Stream.of(headings.split(",", -1))
            .map(String::strip)
            .map(
                head ->
                    head.startsWith("#")
                        ? of("<th class=\"number\">%s</th>", head.substring(1))
                        : of("<th>%s</th>", head));
    return of(
        "<div class=\"card\"><table><thead><tr>%s</tr></thead><tbody>\n%s\n</tbody></table></div>",
        join(heads), join(rows.stream()));
  }

  static Html number(Object amount) {
    return of("<td class=\"number\">%s</td>", amount);
  }

  static Html badge(String state) {
    return of("<span class=\"badge %1$s\">%1$s</span>", state);
  }

  static Html tile(Object amount, String meaning) {
    return of("<div class=\"card tile\"><b>%s</b>%s</div>", amount, meaning);
  }
}
