package io.sluice.cli.shell;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.PsqlLayout;
import io.sluice.cli.print.RowPrinter;
import io.sluice.data.error.DisplayText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.plan.Quoting;
import java.util.ArrayList;
import java.util.List;

/// What the `\d` commands ask of the catalog.
record Listings(Session session, Output out) {
  private static final String IS_USERS = "nspname NOT IN ('pg_catalog', 'information_schema')";
  private static final String RELATIONS =
      "pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace";
  private static final String KIND =
      "CASE relkind WHEN 'r' THEN 'table' WHEN 'v' THEN 'view' WHEN 'i' THEN 'index' ELSE 'sequence' END";

  static final String SCHEMAS =
      "SELECT nspname AS \"Name\", pg_get_userbyid(nspowner) AS \"Owner\" FROM pg_catalog.pg_namespace WHERE "
          + IS_USERS
          + " ORDER BY 1";
  static final String DATABASES =
      "SELECT datname AS \"Name\", pg_get_userbyid(datdba) AS \"Owner\" FROM pg_catalog.pg_database ORDER BY 1";
  static final String ROLES =
      "SELECT rolname AS \"Role name\", rolsuper AS \"Superuser\", rolcanlogin AS \"Can log in\" FROM pg_catalog.pg_roles ORDER BY 1";

  /// @param kinds letters of `relkind`
  static String relations(String kinds, String pattern) {
    return """
        SELECT nspname AS "Schema", relname AS "Name", %s AS "Type", pg_get_userbyid(relowner) AS "Owner"
        FROM %s WHERE strpos('%s', relkind::text) > 0 AND %s ORDER BY 1, 2"""
        .formatted(
            KIND, RELATIONS, kinds, matching(pattern, "relname", "pg_table_is_visible(c.oid)"));
  }

  static String functions(String pattern) {
    return """
        SELECT nspname AS "Schema", proname AS "Name", pg_get_function_result(p.oid) AS "Result data type",
          pg_get_function_arguments(p.oid) AS "Argument data types"
        FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = pronamespace WHERE %s ORDER BY 1, 2, 4"""
        .formatted(matching(pattern, "proname", "pg_function_is_visible(p.oid)"));
  }

  /// A query's values as text. NULL is empty.
  static List<List<String>> rows(Session session, String sql) {
    List<List<String>> rows = new ArrayList<>();
    try (Result result = session.execute(sql)) {
      TextForm[] forms = RowPrinter.textForms(result);
      for (Chunk chunk = result.next(); chunk != null; chunk = result.next()) {
        for (int row = 0; row < chunk.rowCount(); row++) {
          List<String> values = new ArrayList<>();
          for (int i = 0; i < forms.length; i++) {
            values.add(chunk.column(i).isNull(row) ? "" : forms[i].format(chunk.column(i), row));
          }
          rows.add(values);
        }
      }
    }
    return rows;
  }

  void describe(String pattern) {
    List<List<String>> found =
        rows(
            session,
            "SELECT c.oid, initcap(%s), nspname || '.' || relname FROM %s WHERE %s ORDER BY 3"
                .formatted(
                    KIND, RELATIONS, matching(pattern, "relname", "pg_table_is_visible(c.oid)")));
    if (found.isEmpty()) {
      throw new SluiceException(
          SqlState.UNDEFINED_TABLE, "no relation is named \"" + pattern + "\"");
    }
    for (List<String> relation : found) {
      String oid = relation.getFirst();
      PsqlLayout.printTitled(
          out,
          "%s \"%s\"".formatted(relation.get(1), relation.get(2)),
          List.of("Column", "Type", "Collation", "Nullable", "Default"),
          rows(
              session,
              """
              SELECT attname, format_type(atttypid, atttypmod), '', CASE WHEN attnotnull THEN 'not null' END, pg_get_expr(adbin, adrelid)
              FROM pg_catalog.pg_attribute LEFT JOIN pg_catalog.pg_attrdef ON adrelid = attrelid AND adnum = attnum
              WHERE attnum > 0 AND attrelid = %s ORDER BY attnum"""
                  .formatted(oid)));
      printSection(
          "Constraints:",
          "SELECT '\"' || conname || '\" ' || pg_get_constraintdef(oid) FROM pg_catalog.pg_constraint WHERE contype <> 'n' AND conrelid = %s ORDER BY 1"
              .formatted(oid));
      if (relation.get(1).equals("View")) {
        printSection("View definition:", "SELECT pg_get_viewdef(%s::oid)".formatted(oid));
      }
      out.endLine();
    }
  }

  private void printSection(String title, String sql) {
    List<List<String>> rows = rows(session, sql);
    if (!rows.isEmpty()) {
      out.line(title);
      rows.stream()
          .flatMap(row -> row.getFirst().lines())
          .forEach(line -> out.line("    " + DisplayText.visible(line)));
    }
  }

  /// As in psql, a pattern folds to lower case outside double quotes, and may name a schema.
  private static String matching(String pattern, String nameColumn, String isVisible) {
    if (pattern.isEmpty()) {
      return IS_USERS + " AND " + isVisible;
    }
    List<StringBuilder> parts = new ArrayList<>(List.of(new StringBuilder()));
    boolean isQuoted = false;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      if (next == '"' && !(isQuoted && pattern.startsWith("\"", i + 1) && ++i > 0)) {
        isQuoted = !isQuoted;
      } else if (!isQuoted && next == '.') {
        parts.add(new StringBuilder());
      } else if (!isQuoted && (next == '*' || next == '?')) {
        parts.getLast().append(next == '*' ? '%' : '_');
      } else {
        parts
            .getLast()
            .append("%_\\".indexOf(next) >= 0 ? "\\" : "")
            .append(isQuoted ? next : Character.toLowerCase(next));
      }
    }
    String name = nameColumn + " LIKE " + Quoting.literal(parts.getLast().toString());
    if (parts.size() > 1) {
      return name + " AND nspname LIKE " + Quoting.literal(parts.get(parts.size() - 2).toString());
    }
    return name + " AND " + isVisible + (pattern.startsWith("*") ? " AND " + IS_USERS : "");
  }
}
