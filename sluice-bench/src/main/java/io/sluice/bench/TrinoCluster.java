package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Trino as a coordinator and two workers, on loopback.
final class TrinoCluster implements Peer {
  private static final int WORKERS = 2;

  /// Those that Trino's manual gives, with a heap of which three fit the machine.
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-Xmx4g",
          "-XX:G1HeapRegionSize=32M",
          "-XX:+ExplicitGCInvokesConcurrent",
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:ReservedCodeCacheSize=512M",
          "-XX:PerMethodRecompilationCutoff=10000",
          "-XX:PerBytecodeRecompilationCutoff=10000",
          "-Djdk.attach.allowAttachSelf=true",
          "-Djdk.nio.maxCachedBufferSize=2000000",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-G1UsePreventiveGC");

  private final Path home = Programs.folder("trino");
  private final Path scratch;
  private final List<Daemon> daemons = new ArrayList<>();
  private final Engine client;

  TrinoCluster(Laboratory lab) throws IOException, SQLException {
    scratch = Files.createTempDirectory(lab.directory(), "trino");
    addCatalog("tpch", "tpch.column-naming=STANDARD", "tpch.double-type-mapping=DECIMAL");
    addCatalog("memory", "memory.max-data-per-node=1500MB");
    addCatalog(
        "hive",
        "hive.metastore=file",
        "hive.metastore.catalog.dir=" + scratch.resolve("tables").toUri(),
        "hive.metastore-cache-ttl=1h",
        "hive.file-status-cache-tables=*",
        "hive.storage-format=ORC",
        "hive.compression-codec=NONE");
    int port = Programs.freePort();
    try {
      for (int node = 0; node <= WORKERS; node++) {
        daemons.add(start(node, node == 0 ? port : Programs.freePort(), port));
      }
      for (Daemon daemon : daemons) {
        daemon.awaitOutput("SERVER STARTED");
      }
      client =
          new JdbcEngine(
              DriverManager.getConnection("jdbc:trino://127.0.0.1:" + port, "bench", null),
              scratch);
    } catch (IOException | SQLException | BenchException failure) {
      daemons.forEach(Daemon::close);
      throw failure;
    }
  }

  /// Its `tpch` catalog has the generator that made the files.
  @Override
  public List<Storage> storages(TpchData data) {
    return List.of(storage("memory", "memory", data), storage("ORC", "hive", data));
  }

  @Override
  public Answer run(Step step) {
    return client.run(step);
  }

  @Override
  public void close() {
    try (client) {
      daemons.forEach(Daemon::close);
    }
  }

  private static Storage storage(String title, String catalog, TpchData data) {
    List<String> load =
        new ArrayList<>(
            List.of("CREATE SCHEMA " + catalog + ".bench", "USE " + catalog + ".bench"));
    for (String table : TpchData.TABLES) {
      load.add("CREATE TABLE %s AS SELECT * FROM tpch.\"sf%s\".%1$s".formatted(table, data.scale));
    }
    return new Storage(title, load);
  }

  private void addCatalog(String connector, String... properties) throws IOException {
    Files.createSymbolicLink(
        Files.createDirectories(scratch.resolve("plugin")).resolve(connector),
        home.resolve("opt/trino-server/plugin/" + connector));
    Files.writeString(
        Files.createDirectories(scratch.resolve("etc/catalog")).resolve(connector + ".properties"),
        "connector.name=" + connector + "\n" + String.join("\n", properties));
  }

  private Daemon start(int node, int port, int coordinatorPort) throws IOException {
    String settings =
        """
        coordinator=%s
        node.id=node%d
        node.environment=bench
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%d
        http-server.log.enabled=false
        discovery.uri=http://127.0.0.1:%d
        """
            .formatted(node == 0, node, port, coordinatorPort);
    String scheduling =
        "node-scheduler.include-coordinator=false\nquery-manager.required-workers=" + WORKERS;
    Path config =
        Files.writeString(
            scratch.resolve(node + ".properties"), settings + (node == 0 ? scheduling : ""));
    List<String> command = new ArrayList<>(List.of(home.resolve("lib/jvm/bin/java").toString()));
    command.addAll(JVM_OPTIONS);
    Collections.addAll(
        command,
        "-Dconfig=" + config,
        "-cp",
        home + "/opt/trino-server/lib/*",
        "io.trino.server.TrinoServer");
    return new Daemon(
        new ProcessBuilder(command).directory(scratch.toFile()), scratch.resolve(node + ".log"));
  }
}
