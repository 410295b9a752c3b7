package io.sluice.bench;

import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The 22 queries of TPC-H, with the texts that come with the generator.
final class TpchWorkload implements Workload {
  private static final int QUERY_COUNT = 22;

  private final double scale;
  private final TpchData data;

  TpchWorkload(double scale) {
    this.scale = scale;
    data = new TpchData(scale);
  }

  @Override
  public List<String> tables(boolean isDistributed) {
    List<String> statements = new ArrayList<>();
    for (TpchTable<?> table : TpchTable.getTables()) {
      statements.add(data.load(table.getTableName(), isDistributed ? placement(table) : ""));
    }
    statements.addAll(views());
    return statements;
  }

  @Override
  public List<String> viewsOfFiles() {
    return Stream.concat(TpchData.TABLES.stream().map(data::view), views().stream()).toList();
  }

  /// Query 15 starts by making one.
  List<String> views() {
    List<String> statements = new ArrayList<>();
    for (int number = 1; number <= QUERY_COUNT; number++) {
      List<String> script = script(number);
      statements.addAll(script.subList(0, script.size() - 1));
    }
    return statements;
  }

  @Override
  public List<Case> cases() {
    return IntStream.rangeClosed(1, QUERY_COUNT)
        .mapToObj(number -> Case.query("q" + number, Step.of(script(number).getLast())))
        .toList();
  }

  private static String placement(TpchTable<?> table) {
    return table == TpchTable.NATION || table == TpchTable.REGION
        ? "DISTRIBUTE BY REPLICATION"
        : "DISTRIBUTE BY HASH (" + table.getColumns().getFirst().getColumnName() + ")";
  }

  /// The texts are in Trino's dialect. Query 11's fraction depends on the scale, as TPC-H says.
  private List<String> script(int number) {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      BigDecimal fraction =
          new BigDecimal("0.0001").divide(BigDecimal.valueOf(scale), new MathContext(6));
      String sql =
          new String(requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8)
              .replaceAll("--.*", "")
              .replaceAll("decimal '([\\d.]+)'", "$1")
              .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
              .replace("0.0001", fraction.toPlainString());
      return Arrays.stream(sql.strip().split(";")).map(String::strip).toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
