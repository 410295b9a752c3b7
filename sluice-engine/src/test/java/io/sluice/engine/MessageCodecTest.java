package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.MessageCodec;
import io.sluice.engine.node.Transport;
import io.sluice.exchange.link.Frame;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MessageCodecTest {
  private static final MessageCodec CODEC = new MessageCodec();
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);

  record Foreign() {}

  @Test
  void everyKindOfValueComesBack() {
    List<Object> values =
        Arrays.asList(
            null,
            true,
            false,
            0,
            -1,
            Integer.MIN_VALUE,
            Integer.MAX_VALUE,
            63L,
            64L,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            -0.0,
            Double.NaN,
            "",
            "née 🙂",
            new BigDecimal("-1.50"),
            new BigDecimal("1e131071"),
            ZoneId.of("Europe/Oslo"),
            ZoneOffset.ofHours(-3),
            ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 2),
            BitSet.valueOf(new long[] {5, 1}),
            Set.of(1, 2),
            Map.of("a", List.of()),
            SqlState.DISK_FULL,
            new Interval(1, -2, 3),
            SqlType.TEXT,
            SqlType.BIGINT,
            SqlType.TEXT);
    assertThat(CODEC.decode(CODEC.encode(values), memory)).isEqualTo(values);
    assertThat(CODEC.decode(CODEC.encode(new long[] {1, -1}), memory))
        .isEqualTo(new long[] {1, -1});
  }

  @Test
  void takesOnlyTheRecordsOfItsMessages() {
    MessageCodec wider = new MessageCodec(Foreign.class);
    assertThat(wider.decode(wider.encode(new Foreign()), memory)).isEqualTo(new Foreign());
    assertThat(wider.fingerprint()).isNotEqualTo(CODEC.fingerprint());
    assertThatThrownBy(() -> CODEC.encode(new Foreign())).hasMessageContaining("cannot cross");
  }

  @Test
  void theDeepestStatementsCrossAndEndlessNestingDoesNot() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED)) {
      db.run("CREATE TABLE t AS SELECT 1 AS a");
      assertThat(db.longs("SELECT " + "abs(".repeat(900) + "a" + ")".repeat(900) + " FROM t"))
          .containsExactly(1);
    }
    ByteBuffer level = CODEC.encode(List.of(List.of())).limit(2);
    ByteBuffer nested = ByteBuffer.allocate(2 << 20);
    while (nested.hasRemaining()) {
      nested.put(level.rewind());
    }
    assertThat(
            ((SluiceException) catchThrowable(() -> CODEC.decode(nested.flip(), memory))).state())
        .isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
  }

  @Test
  void damagedMessagesAreDecodedOrRefusedWithinTheMemoryThatTheirSizeJustifies() {
    List<byte[]> messages = realMessages();
    Random random = new Random(1);
    int refusedCount = 0;
    int rounds = 100 * Integer.getInteger("sluice.fuzz", 200);
    for (int round = 0; round < rounds; round++) {
      byte[] bytes = damaged(messages.get(random.nextInt(messages.size())), random);
      long allocated = decodeAndWeigh(bytes);
      refusedCount += allocated < 0 ? 1 : 0;
      // The second time, no class is loaded.
      assertThat(Math.abs(allocated) < 1 << 18 ? 0 : Math.abs(decodeAndWeigh(bytes)))
          .as("round %d", round)
          .isLessThan((1 << 18) + 100L * bytes.length);
      assertThat(memory.usedBytes()).isZero();
    }
    assertThat(refusedCount).isBetween(rounds / 4, rounds - rounds / 100);
  }

  /// The bytes that it allocates, negated if the message is refused.
  private long decodeAndWeigh(byte[] bytes) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      if (CODEC.decode(ByteBuffer.wrap(bytes), memory)
              instanceof Message.StreamFrame(_, _, Frame.Data data)
          && data.chunk() != null) {
        data.chunk().release();
      }
      return THREADS.getCurrentThreadAllocatedBytes() - before;
    } catch (SluiceException refused) {
      if (refused.state() != SqlState.PROTOCOL_VIOLATION) {
        throw refused;
      }
      return before - THREADS.getCurrentThreadAllocatedBytes();
    }
  }

  private static byte[] damaged(byte[] sound, Random random) {
    byte[] bytes =
        Arrays.copyOf(
            sound, random.nextInt(8) == 0 ? 1 + random.nextInt(sound.length + 8) : sound.length);
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int at = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(bytes.length, 80));
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt(24);
        case 2 -> bytes[at] = (byte) random.nextInt();
        default -> {
          byte[] huge =
              random.nextBoolean() ? new byte[] {-2, -1, -1, -1, 7} : new byte[] {-1, -1, -1, 63};
          System.arraycopy(huge, 0, bytes, at, Math.min(huge.length, bytes.length - at));
        }
      }
    }
    return bytes;
  }

  /// A few of each kind that some statements send.
  private static List<byte[]> realMessages() {
    Map<String, byte[]> byKind = new ConcurrentSkipListMap<>();
    Consumer<Object> keep =
        message -> {
          byte[] bytes = CODEC.encode(message).array();
          byKind.putIfAbsent(
              message.getClass().getName() + Integer.numberOfLeadingZeros(bytes.length), bytes);
        };
    try (TestDatabase db =
        new TestDatabase(
            new Database(
                2,
                (direct, _) ->
                    new Transport() {
                      @Override
                      public void tell(int member, Message.Notice notice) {
                        keep.accept(notice);
                        direct.tell(member, notice);
                      }

                      @Override
                      public <R> R ask(int member, Message.Request<R> request) {
                        keep.accept(request);
                        R answer = direct.ask(member, request);
                        keep.accept(answer);
                        return answer;
                      }
                    }))) {
      db.run(
          """
          SET stream_min_rows = 0;
          CREATE TABLE t (a int PRIMARY KEY, b text, c numeric, d interval, e text) DISTRIBUTE BY HASH (a);
          INSERT INTO t SELECT i, 'k' || i % 3, nullif(i % 7, 0) / 3.0, i * interval '1 day', 'the row of number ' || i
            FROM generate_series(1, 20000) AS s(i);
          SELECT * FROM t WHERE a < 3;
          SELECT a, b, e FROM t WHERE a < 200;
          SELECT x.b, sum(y.c + 1.5), rank() OVER (ORDER BY x.b) FROM t x JOIN t y ON x.a = y.a + 1 WHERE x.a < 50 GROUP BY x.b;
          DELETE FROM t WHERE a IN (1, 2) OR d > interval '100 years'
          """);
    }
    return byKind.values().stream().filter(bytes -> bytes.length < 1 << 14).toList();
  }
}
