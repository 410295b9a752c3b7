package io.sluice.engine;

import static io.sluice.engine.ExchangeScenarios.U;
import static io.sluice.engine.ExchangeScenarios.all;
import static io.sluice.engine.TestDatabase.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import io.sluice.engine.node.EncodingTransport;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Transport;
import io.sluice.exchange.link.Frame;
import io.sluice.exec.query.LinkId;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/// Streams between nodes that are slow, empty, skewed or gone. Every message passes through bytes.
class StreamScenariosTest {
  /// A cluster whose network shows each notice to `onNotice` first, which may delay or refuse it.
  private static TestDatabase cluster(BiConsumer<Integer, Message.Notice> onNotice) {
    return new TestDatabase(
        new Database(
            3,
            (direct, memory) ->
                new Transport() {
                  private final Transport encoded = new EncodingTransport(direct, memory);

                  @Override
                  public void tell(int node, Message.Notice notice) {
                    onNotice.accept(node, notice);
                    encoded.tell(node, notice);
                  }

                  @Override
                  public <R> R ask(int node, Message.Request<R> request) {
                    return encoded.ask(node, request);
                  }
                }));
  }

  private static boolean isDataFrom(int sender, Message.Notice notice) {
    return notice instanceof Message.StreamFrame(_, LinkId link, Frame.Data _)
        && link.sender() == sender;
  }

  @Test
  void scenario29GatherFromASlowAndAnEmptyNode() {
    Set<Integer> senders = ConcurrentHashMap.newKeySet();
    AtomicInteger slow = new AtomicInteger(Integer.MIN_VALUE);
    try (TestDatabase db =
        cluster(
            (_, notice) -> {
              if (notice instanceof Message.StreamFrame(_, LinkId link, Frame.Data _)
                  && link.sender() >= 0) {
                senders.add(link.sender());
                slow.compareAndSet(Integer.MIN_VALUE, link.sender());
                LockSupport.parkNanos(link.sender() == slow.get() ? 1_000_000 : 0);
              }
            })) {
      // Two batches fill two of the three nodes.
      db.run(
          "CREATE TABLE l AS SELECT i FROM generate_series(0::bigint, 149999) AS s(i) WHERE i < 100000; CREATE TABLE r (i bigint)");
      assertSame(db.longs(U + "SELECT i FROM t"), LongStream.range(0, 100_000));
      assertThat(senders).hasSize(2);
      assertThat(db.analyze(U + "SELECT i FROM t UNION ALL SELECT -1").modes())
          .containsExactly("BATCH");
      assertThat(db.analyze(U + "SELECT i FROM t LIMIT 99999").modes()).containsExactly("BATCH");
    }
  }

  @Test
  void scenario30SkewedRedistributeIntoASortedGather() {
    try (TestDatabase db = ExchangeScenarios.withTables(Topology.THREE_NODES_ENCODED)) {
      db.run(
          """
          CREATE TABLE keys DISTRIBUTE BY HASH (k) AS SELECT i AS k FROM l;
          CREATE TABLE facts AS SELECT i, CASE WHEN i % 10 = 0 THEN i ELSE 7 END AS k FROM l;
          SET exchange_buffer = '1kB'; SET result_buffer = '1kB'
          """);
      String query =
          "SELECT i, keys.k FROM facts FULL JOIN keys ON facts.k = keys.k WHERE i IS NOT NULL OR keys.k < 0 ORDER BY i";
      assertThat(db.rows("EXPLAIN " + query).toString()).contains("REDISTRIBUTE", "GATHER");
      assertSame(db.longs(query), all().limit(600_000));
    }
  }

  @Test
  void scenario32NodeDiesInTheMiddleOfABatch() {
    AtomicInteger framesLeft = new AtomicInteger(Integer.MAX_VALUE);
    AtomicReference<Database> database = new AtomicReference<>();
    try (TestDatabase db =
        cluster(
            (_, notice) -> {
              if (isDataFrom(1, notice) && framesLeft.decrementAndGet() < 0) {
                database.get().cluster().nodeLost(1);
                throw new SluiceException(SqlState.CONNECTION_FAILURE, "the connection was reset");
              }
            })) {
      database.set(db.database);
      ExchangeScenarios.withTables(db);
      for (String statement :
          List.of(
              U + "SELECT i FROM t",
              "CREATE TABLE out DISTRIBUTE BY HASH (i) AS " + U + "TABLE t")) {
        framesLeft.set(40);
        assertThat(db.failure(statement).state()).isEqualTo(SqlState.CONNECTION_FAILURE);
      }
      assertThat(db.failure("TABLE out").state()).isEqualTo(SqlState.UNDEFINED_TABLE);
    }
  }

  @Test
  void aTableKeepsItsOrderUnderEveryDistribution() {
    try (TestDatabase db = ExchangeScenarios.withTables(Topology.FIVE_NODES_ENCODED)) {
      db.run(
          "CREATE TABLE copied DISTRIBUTE BY REPLICATION AS SELECT i FROM l UNION ALL SELECT i FROM r");
      assertSame(db.longs("TABLE copied"), all());
      db.run("CREATE TABLE spread AS TABLE copied");
      assertSame(db.longs("TABLE spread"), all());

      db.run("CREATE TABLE hashed DISTRIBUTE BY HASH (i) AS TABLE spread");
      long[] first = db.longs("TABLE hashed");
      assertSame(Arrays.stream(first).sorted().toArray(), all());
      db.run(
          "SET threads = 1; CREATE OR REPLACE TABLE hashed DISTRIBUTE BY HASH (i) AS TABLE spread");
      assertSame(db.longs("TABLE hashed"), Arrays.stream(first));
    }
  }
}
