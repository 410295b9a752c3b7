package io.sluice.bench;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Spark in this process, in its local mode, which spares it the network. It is called by
/// reflection, so that only this benchmark needs its jars.
final class SparkEngine implements Engine {
  private final Object session;

  SparkEngine(Path scratch) {
    int cores = Runtime.getRuntime().availableProcessors();
    Map.of(
            "master",
            "local[" + cores + "]",
            "app.name",
            "bench",
            "ui.enabled",
            "false",
            "driver.host",
            "127.0.0.1",
            "driver.bindAddress",
            "127.0.0.1",
            "local.dir",
            scratch.toString(),
            "sql.warehouse.dir",
            scratch.resolve("tables").toString(),
            "sql.shuffle.partitions",
            String.valueOf(cores),
            "sql.cbo.enabled",
            "true",
            "sql.autoBroadcastJoinThreshold",
            "64MB")
        .forEach((name, value) -> System.setProperty("spark." + name, value));
    try {
      Object builder =
          Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
      session = call(builder, "getOrCreate");
    } catch (ReflectiveOperationException failure) {
      throw new BenchException("Spark did not start: " + failure, failure);
    }
  }

  @Override
  public Answer run(Step step) {
    long start = System.nanoTime();
    Object result = call(session, "sql", step.sql());
    List<?> found = (List<?>) call(result, "collectAsList");
    long nanos = System.nanoTime() - start;
    List<String> labels = List.of((String[]) call(result, "columns"));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Object row : found) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < labels.size(); i++) {
        values.add((boolean) call(row, "isNullAt", i) ? null : comparable(call(row, "get", i)));
      }
      rows.add(values);
    }
    return new Answer(labels, rows, nanos);
  }

  @Override
  public void close() {
    call(session, "close");
  }

  private static Object comparable(Object value) {
    return switch (value) {
      case BigDecimal _, Double _ -> value;
      case Number whole -> BigDecimal.valueOf(whole.longValue());
      default -> value.toString();
    };
  }

  private static Object call(Object target, String method, Object... arguments) {
    try {
      return new java.beans.Expression(target, method, arguments).getValue();
    } catch (Exception failure) {
      throw new BenchException(String.valueOf(failure), failure);
    }
  }
}
