package io.sluice.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// A [SparkEngine] in a JVM of its own.
final class SparkProcess implements Peer {
  private final Engine process;

  SparkProcess(Laboratory lab) throws IOException {
    process = new EngineProcess(Contender.SPARK, 1, List.of(), lab.directory());
  }

  /// Its heap, and what Spark's own launcher opens.
  static List<String> jvmOptions() {
    Stream<String> opens =
        Stream.of(
                "java.lang",
                "java.lang.invoke",
                "java.lang.reflect",
                "java.io",
                "java.net",
                "java.nio",
                "java.util",
                "java.util.concurrent",
                "java.util.concurrent.atomic",
                "jdk.internal.ref",
                "sun.nio.ch",
                "sun.nio.cs",
                "sun.util.calendar")
            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED");
    return Stream.concat(
            opens,
            Stream.of(
                "-Xmx8g",
                "-XX:ReservedCodeCacheSize=512m",
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dspark.log.level=ERROR"))
        .toList();
  }

  @Override
  public List<Storage> storages(TpchData data) {
    List<String> parquet = new ArrayList<>();
    List<String> cache = new ArrayList<>();
    for (String table : TpchData.TABLES) {
      parquet.add(
          "CREATE TABLE %s USING parquet LOCATION %s".formatted(table, data.parquet(table)));
      parquet.add("ANALYZE TABLE %s COMPUTE STATISTICS FOR ALL COLUMNS".formatted(table));
      cache.add("CACHE TABLE " + table);
    }
    return List.of(new Storage("Parquet", parquet), new Storage("cached", cache));
  }

  @Override
  public Answer run(Step step) {
    return process.run(step);
  }

  @Override
  public void close() {
    process.close();
  }
}
