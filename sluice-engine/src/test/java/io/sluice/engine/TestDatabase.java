package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.engine.node.EncodingTransport;
import io.sluice.sql.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/// A database with one session, and ways to check what it does. Closing it checks for leaks.
final class TestDatabase implements AutoCloseable {
  static final Path SHARED = Path.of(System.getProperty("sluice.root"), "..", "shared").normalize();

  /// How many nodes there are, and whether their messages pass through bytes.
  enum Topology {
    ONE_NODE(1, false),
    TWO_NODES_ENCODED(2, true),
    THREE_NODES(3, false),
    THREE_NODES_ENCODED(3, true),
    FIVE_NODES_ENCODED(5, true);

    static final List<Topology> CLUSTERS =
        List.of(TWO_NODES_ENCODED, THREE_NODES, FIVE_NODES_ENCODED);

    final int nodes;
    final boolean isEncoded;

    Topology(int nodes, boolean isEncoded) {
      this.nodes = nodes;
      this.isEncoded = isEncoded;
    }
  }

  /// The first kind of plan that is allowed.
  enum PlanKind {
    FQS,
    STREAM,
    REMOTE_QUERY
  }

  final Database database;
  final Session session;

  TestDatabase(Topology topology) {
    this(
        new Database(
            topology.nodes,
            (direct, memory) ->
                topology.isEncoded ? new EncodingTransport(direct, memory) : direct));
  }

  TestDatabase(Database database) {
    this.database = database;
    session = database.connect();
    run("SET threads = 4");
  }

  void force(PlanKind kind) {
    run("SET enable_fast_query_shipping = " + (kind == PlanKind.FQS));
    run("SET enable_stream_operator = " + (kind != PlanKind.REMOTE_QUERY));
  }

  void run(String script) {
    Script.split(script).forEach(piece -> rows(piece.text()));
  }

  /// Each row as its values' text forms, with NULL as null.
  List<List<String>> cells(String sql) {
    try (Result result = session.execute(sql)) {
      return cells(result);
    }
  }

  static List<List<String>> cells(Result result) {
    List<List<String>> rows = new ArrayList<>();
    List<TextForm> forms =
        result.fields().stream().map(field -> TextForm.of(field.type(), result.zone())).toList();
    for (Chunk chunk = result.next(); chunk != null; chunk = result.next()) {
      for (int row = 0; row < chunk.rowCount(); row++) {
        List<String> cells = new ArrayList<>();
        for (int column = 0; column < forms.size(); column++) {
          Vector vector = chunk.column(column);
          cells.add(vector.isNull(row) ? null : forms.get(column).format(vector, row));
        }
        rows.add(cells);
      }
    }
    return rows;
  }

  /// Each row as its values joined by `|`.
  List<String> rows(String sql) {
    return cells(sql).stream().map(cells -> String.join("|", cells)).toList();
  }

  /// The first column, which is an integer.
  long[] longs(String sql) {
    try (Result result = session.execute(sql)) {
      return longs(result);
    }
  }

  static long[] longs(Result result) {
    LongStream.Builder values = LongStream.builder();
    for (Chunk chunk = result.next(); chunk != null; chunk = result.next()) {
      Arrays.stream(((LongVector) chunk.column(0)).values(), 0, chunk.rowCount()).forEach(values);
    }
    return values.build().toArray();
  }

  /// Compares without printing a million values.
  static void assertSame(long[] actual, LongStream expected) {
    assertThat(Arrays.mismatch(actual, expected.toArray()))
        .as("the first row that differs, of %d", actual.length)
        .isEqualTo(-1);
  }

  Analysis analyze(String sql) {
    return new Analysis(rows("EXPLAIN ANALYZE " + sql));
  }

  record Analysis(List<String> lines) {
    List<String> values(String label) {
      return lines.stream()
          .map(String::strip)
          .filter(line -> line.startsWith(label + ": "))
          .map(line -> line.substring(label.length() + 2))
          .toList();
    }

    long total(String label) {
      assertThat(values(label)).as("%s in %s", label, lines).isNotEmpty();
      return values(label).stream().mapToLong(Long::parseLong).sum();
    }

    /// Each consumer's scan mode if it is BUFFERED, else its CTE mode.
    List<String> modes() {
      Iterator<String> scanModes = values("Scan Mode").iterator();
      return values("CTE Mode").stream()
          .map(mode -> mode.equals("BUFFERED") ? scanModes.next() : mode)
          .toList();
    }
  }

  SluiceException.Report failure(String sql) {
    try {
      rows(sql);
    } catch (SluiceException failure) {
      if (failure.state() == SqlState.INTERNAL_ERROR) {
        throw failure;
      }
      return failure.report();
    }
    throw new AssertionError("no error from " + sql);
  }

  long usedBytes() {
    return database.memory().usedBytes();
  }

  @Override
  public void close() {
    database.close();
    assertThat(usedBytes()).as("bytes still charged after close").isZero();
  }
}
