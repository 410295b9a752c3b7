package io.sluice.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.postgresql.PGConnection;

/// Ten million rows from `sluice serve` and from PostgreSQL, to the same clients.
record LargeResults(Laboratory lab) {
  private static final int FETCH_SIZE = 10_000;

  /// Gives a digest of all that it read.
  private interface Client {
    Object read(Connection connection) throws SQLException, IOException;
  }

  void run() throws IOException, SQLException, InterruptedException {
    long rows = Math.round(10_000_000 * lab.scale());
    try (PostgresServer postgres =
            new PostgresServer(
                Programs.folder("postgres"),
                Files.createTempDirectory(lab.directory(), "postgres"),
                "-c shared_buffers=2GB -c fsync=off -c synchronize_seqscans=off");
        SluiceServer sluice = SluiceServer.serve(lab);
        Connection theirs = postgres.newDatabase();
        Connection ours = sluice.connect()) {
      for (Connection connection : List.of(theirs, ours)) {
        try (var statement = connection.createStatement()) {
          statement.execute(table(rows));
          statement.execute(connection == theirs ? "VACUUM (FREEZE, ANALYZE) t" : "ANALYZE");
        }
        // Only then does the driver heed a fetch size.
        connection.setAutoCommit(false);
      }
      Report.Table table =
          lab.report()
              .table(
                  rows + " rows of five columns to a client",
                  "Client",
                  "PostgreSQL, ms",
                  "Sluice, ms",
                  "Ratio");
      table.times("JDBC, every value read", time(LargeResults::fetch, theirs, ours));
      table.times("COPY TO STDOUT", time(LargeResults::copy, theirs, ours));
    }
  }

  private static String table(long rows) {
    return """
      CREATE TABLE t AS
      SELECT i AS id, CAST(i * 7919 %% 100003 AS integer) AS customer,
             CAST(i * 31 %% 1000000 * 0.01 AS numeric(12, 2)) AS price,
             DATE '2020-01-01' + CAST(i %% 2000 AS integer) AS sold, 'product ' || i * 13 %% 50000 AS product
      FROM generate_series(1, CAST(%d AS bigint)) s(i)"""
        .formatted(rows);
  }

  private double[] time(Client client, Connection... connections) throws SQLException, IOException {
    Set<Object> digests = new HashSet<>();
    List<List<Long>> nanos =
        Stream.<List<Long>>generate(ArrayList::new).limit(connections.length).toList();
    for (int run = 0; run <= lab.method().runs(); run++) {
      for (int i = 0; i < connections.length; i++) {
        long start = System.nanoTime();
        digests.add(client.read(connections[i]));
        nanos.get(i).add(System.nanoTime() - start);
      }
    }
    if (digests.size() != 1) {
      throw new BenchException("Sluice's rows are not PostgreSQL's");
    }
    return nanos.stream()
        .mapToDouble(
            all ->
                new Measurement.Series("", all.getFirst(), all.subList(1, all.size())).medianNanos()
                    / 1e6)
        .toArray();
  }

  private static Object fetch(Connection connection) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_SIZE);
      return new Rows(statement.executeQuery("SELECT * FROM t")).read(Step.Reading.ORDERED_DIGEST);
    }
  }

  private static Object copy(Connection connection) throws SQLException, IOException {
    var checksum = new CRC32C();
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyOut(
            "COPY t TO STDOUT", new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
    return checksum.getValue();
  }
}
