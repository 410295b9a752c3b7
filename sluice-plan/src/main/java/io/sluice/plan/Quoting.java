package io.sluice.plan;

import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Writes names and values so that SQL reads them back unchanged.
public final class Quoting {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  /// The key words that are not names everywhere.
  private static final Set<String> KEY_WORDS =
      Set.of(
          """
      all analyse analyze and any array as asc asymmetric authorization between bigint binary
      bit boolean both case cast char character check coalesce collate collation column
      concurrently constraint create cross current_catalog current_date current_role
      current_schema current_time current_timestamp current_user dec decimal default deferrable
      desc distinct do else end except exists extract false fetch float for foreign freeze from
      full grant greatest group grouping having ilike in initially inner inout int integer
      intersect interval into is isnull join json json_array json_arrayagg json_exists
      json_object json_objectagg json_query json_scalar json_serialize json_table json_value
      lateral leading least left like limit localtime localtimestamp merge_action national
      natural nchar none normalize not notnull null nullif numeric offset on only or order out
      outer overlaps overlay placing position precision primary real references returning right
      row select session_user setof similar smallint some substring symmetric system_user table
      tablesample then time timestamp to trailing treat trim true union unique user using values
      varchar variadic verbose when where window with xmlattributes xmlconcat xmlelement
      xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable"""
              .split("\\s", -1));

  private Quoting() {}

  public static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() && !KEY_WORDS.contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String literal(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    return (text.contains("\\") ? "E'" : "'") + text.replace("'", "''").replace("\\", "\\\\") + "'";
  }

  public static SortedSet<String> keyWords() {
    return new TreeSet<>(KEY_WORDS);
  }
}
