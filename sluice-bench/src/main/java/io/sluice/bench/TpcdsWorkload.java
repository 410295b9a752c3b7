package io.sluice.bench;

import static java.util.Objects.requireNonNull;

import io.trino.tpcds.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The 99 queries of TPC-DS, four of them in two parts, with the texts of Apache Spark's tests.
final class TpcdsWorkload implements Workload {
  private static final List<Table> TABLES =
      Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();
  private static final int QUERY_COUNT = 99;
  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  /// Spark lets an expression in ORDER BY use an output's alias.
  private static final Pattern HIERARCHY =
      Pattern.compile("(grouping\\(\\w+\\) \\+ grouping\\(\\w+\\)) AS lochierarchy");

  private final TpcdsData data;

  TpcdsWorkload(double scale) {
    data = new TpcdsData(scale);
  }

  @Override
  public List<String> tables(boolean isDistributed) {
    return TABLES.stream()
        .map(table -> data.load(table.getName(), isDistributed ? placement(table) : ""))
        .toList();
  }

  @Override
  public List<String> viewsOfFiles() {
    return TABLES.stream().map(table -> data.view(table.getName())).toList();
  }

  @Override
  public List<String> duckDbSettings() {
    return List.of(
        "SET integer_division = true",
        "SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
  }

  @Override
  public List<Case> cases() {
    return IntStream.rangeClosed(1, QUERY_COUNT)
        .boxed()
        .flatMap(
            number ->
                (IN_TWO_PARTS.contains(number) ? Stream.of("a", "b") : Stream.of(""))
                    .map(part -> "q" + number + part))
        .map(name -> Case.query(name, Step.of(text(name))))
        .toList();
  }

  /// Facts are hashed on their item, and dimensions replicated.
  private static String placement(Table table) {
    return Arrays.stream(table.getColumns())
        .map(column -> column.getName())
        .filter(
            name -> table != Table.ITEM && table != Table.PROMOTION && name.endsWith("_item_sk"))
        .findFirst()
        .map("DISTRIBUTE BY HASH (%s)"::formatted)
        .orElse("DISTRIBUTE BY REPLICATION");
  }

  private static String text(String name) {
    try (InputStream text = TpcdsWorkload.class.getResourceAsStream("/tpcds/" + name + ".sql")) {
      String sql =
          new String(requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8)
              .replace('`', '"')
              .replace("c_last_review_date", "c_last_review_date_sk")
              // DuckDB reserves this alias.
              .replace(") at,", ") \"at\",")
              .replaceAll("(?i)interval (\\d+) days?", "INTERVAL '$1 days'")
              .strip();
      Matcher hierarchy = HIERARCHY.matcher(sql);
      return hierarchy.find()
          ? sql.replace("WHEN lochierarchy", "WHEN " + hierarchy.group(1))
          : sql;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
