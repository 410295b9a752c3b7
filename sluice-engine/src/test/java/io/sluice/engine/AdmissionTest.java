package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Grant;
import io.sluice.data.memory.MemoryAccount;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private static final long ALL_BUFFERS = 10 << 20;

  private final MemoryAccount memory = MemoryAccount.root(3 * ALL_BUFFERS);
  private final Admission admission = new Admission(memory);
  private final List<String> started = new CopyOnWriteArrayList<>();

  @Test
  void queriesStartInTheirOrderAsRoomComesFree() throws Exception {
    Admission.Ticket first = admission.enter(ALL_BUFFERS / 2, () -> {});
    Future<Admission.Ticket> large = queue("large", ALL_BUFFERS);
    Future<Admission.Ticket> small = queue("small", 1);
    assertThat(started).isEmpty();
    first.close();
    Admission.Ticket second = large.get();
    assertThat(started).containsExactly("large");
    second.close();
    small.get().close();
    assertThat(started).containsExactly("large", "small");
  }

  @Test
  void aQueryWaitsWhileOperatorsHoldThePool() throws Exception {
    Admission.Ticket first = admission.enter(1, () -> {});
    Grant grant = memory.work().newGrant(Long.MAX_VALUE);
    grant.add(2 * ALL_BUFFERS);
    Future<Admission.Ticket> next = queue("next", 1);
    assertThat(started).isEmpty();
    grant.close();
    next.get().close();
    first.close();
  }

  @Test
  void aCancelledQueryLeavesTheQueue() {
    try (Admission.Ticket _ = admission.enter(ALL_BUFFERS / 2, () -> {})) {
      assertThatThrownBy(
              () ->
                  admission.enter(
                      ALL_BUFFERS,
                      () -> {
                        throw new SluiceException(SqlState.QUERY_CANCELED, "cancelled");
                      }))
          .hasMessage("cancelled");
      admission.enter(1, () -> {}).close();
    }
  }

  @Test
  void anOpenResultDoesNotHoldUpItsClientsNextQuery() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET memory_limit = '16MB'");
      try (Result open = db.session.execute("SELECT i FROM generate_series(1, 3000000) t(i)")) {
        long rows = open.next().rowCount();
        assertThat(db.longs("SELECT count(*) FROM generate_series(1, 100000)"))
            .containsExactly(100_000);
        assertThat(rows + TestDatabase.longs(open).length).isEqualTo(3_000_000);
      }
    }
  }

  /// Returns once it has been told to wait.
  private Future<Admission.Ticket> queue(String name, long bytes) throws InterruptedException {
    CountDownLatch isWaiting = new CountDownLatch(1);
    Future<Admission.Ticket> ticket =
        CompletableFuture.supplyAsync(
            () -> {
              Admission.Ticket entered = admission.enter(bytes, isWaiting::countDown);
              started.add(name);
              return entered;
            },
            Thread::startVirtualThread);
    isWaiting.await();
    return ticket;
  }
}
