package io.sluice.plan.explain;

/// Keeps text from being read as markup.
public final class HtmlText {
  private HtmlText() {}

  /// For an element's content, or an attribute's value in double quotes.
  public static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
