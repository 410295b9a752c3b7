package io.sluice.cluster.coordination;

import static io.sluice.cluster.coordination.Commits.commit;
import static io.sluice.cluster.coordination.Commits.found;
import static io.sluice.cluster.coordination.TestService.ADDRESS;
import static io.sluice.cluster.coordination.TestService.assertFails;
import static io.sluice.cluster.coordination.TestService.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.engine.directory.Contents;
import io.sluice.plan.catalog.SequenceDefinition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.apache.zookeeper.Op;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// What one term commits the next one finds, and nothing else.
class CatalogLogTest {
  private final TestService service = new TestService();
  private final Coordination standby = service.process();

  @AfterEach
  void close() {
    service.close();
  }

  @Test
  void aSuccessorFindsCommitsOfAnySizeAndPositions() {
    Term first = service.process().awaitTerm(ADDRESS);
    List<Integer> sizes =
        List.of(0, Chunks.MAX_BYTES - 40, Chunks.MAX_BYTES, 1_200_000, 3_000_000, 7);
    for (int i = 0; i < sizes.size(); i++) {
      commit(first, i + 1, sizes.get(i));
    }
    SequenceDefinition.Position position = new SequenceDefinition.Position(33, true);
    first.sequences().record(Map.of(99L, position));
    assertThat(first.sequences().position(99)).contains(position);
    first.close();
    assertFails("57P01", () -> commit(first, 7, 1));
    assertFails("57P01", first::requireLease);

    Term second = standby.awaitTerm(ADDRESS);
    assertThat(second.epoch()).isGreaterThan(first.epoch());
    assertThat(found(second)).containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(second.lastCounterId()).isEqualTo(99);
  }

  @Test
  void checkpointsBoundTheLog() {
    Term term = standby.awaitTerm(ADDRESS);
    for (int id = 1; id <= 6; id++) {
      commit(term, id, 400_000);
    }
    await(
        () -> {
          term.sequences().record(Map.of(50L, new SequenceDefinition.Position(1, true)));
          return !children(Znodes.LOG).contains("0");
        });
    commit(term, 7, 10);
    assertThat(children(Znodes.CHECKPOINTS)).hasSize(5);
    assertThat(found(standby.awaitTerm(ADDRESS))).containsExactly(1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void aWriteWithoutItsLastChunkIsVoid() {
    commit(standby.awaitTerm(ADDRESS), 1, 10);
    ZooKeeperSession session = standby.session();
    byte[] unfinished = new LogEntry(1, false, new byte[100]).encode();
    session.call(
        zooKeeper ->
            zooKeeper.multi(
                List.of(
                    session.create(LogEntry.pathOf(1), unfinished),
                    session.create(LogEntry.pathOf(2), unfinished))));
    commit(standby.awaitTerm(ADDRESS), 2, 10);
    assertThat(found(standby.awaitTerm(ADDRESS))).containsExactly(1, 2);
  }

  @Test
  void aNewClusterStartsFromItsSeed() {
    Term term = standby.awaitTerm(ADDRESS);
    commit(term, 1, 1_500_000);
    try (TestService other = new TestService()) {
      Coordination restored = other.connect(other.ensemble);
      assertThat(restored.exists()).isFalse();
      assertFails("22023", () -> restored.create(term.contents(), 0));
      assertThat(restored.create(term.contents(), 3)).isTrue();
      assertThat(restored.create(Contents.initial(5), 1)).isFalse();
      Shape shape = restored.view().shape();
      assertThat(shape).isEqualTo(new Shape(shape.id(), 12, 3));
      assertThat(shape.id()).isNotEqualTo(standby.view().shape().id());
      assertThat(found(restored.awaitTerm(ADDRESS))).containsExactly(1);
    }
  }

  @Test
  void aCommitWhoseAnswerIsLostCountsOnce() throws Exception {
    try (Relay relay = new Relay(service.ensemble)) {
      Term term = service.processBehind(relay).awaitTerm(ADDRESS);
      Future<?> outcome = commitUnheard(term, relay);
      relay.reset();
      outcome.get();
      commit(term, 2, 10);
      term.close();
      assertThat(found(standby.awaitTerm(ADDRESS))).containsExactly(1, 2);
    }
  }

  @Test
  void aDeposedCoordinatorLearnsThatItsCommitCameInTime() throws Exception {
    try (Relay relay = new Relay(service.ensemble)) {
      Term term = service.processBehind(relay).awaitTerm(ADDRESS);
      Future<?> outcome = commitUnheard(term, relay);
      assertThat(found(depose(term))).containsExactly(1);
      relay.reset();
      outcome.get();
      assertFails("57P01", () -> commit(term, 2, 10));
    }
  }

  @Test
  void aDeposedCoordinatorCannotCommit() throws Exception {
    try (Relay relay = new Relay(service.ensemble)) {
      Term term = service.processBehind(relay).awaitTerm(ADDRESS);
      CountDownLatch told = new CountDownLatch(1);
      term.whenEnded(told::countDown);
      relay.lose(Relay.Loss.EVERYTHING);
      Future<?> outcome = inBackground(() -> assertFails("57P01", () -> commit(term, 1, 10)));
      Term successor = depose(term);
      relay.reset();
      outcome.get();
      told.await();
      commit(successor, 2, 10);
      assertThat(found(standby.awaitTerm(ADDRESS))).containsExactly(2);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "sluice.coordination", matches = "all")
  void aCoordinatorThatIsCutOffLosesItsLeaseFirstAndDoubtsItsCommit() throws Exception {
    try (Relay relay = new Relay(service.ensemble)) {
      Term term = service.processBehind(relay).awaitTerm(ADDRESS);
      Future<?> outcome = commitUnheard(term, relay);
      relay.lose(Relay.Loss.EVERYTHING);
      Term successor = standby.awaitTerm(ADDRESS);
      assertThat(term.hasLease()).isFalse();
      assertThat(found(successor)).containsExactly(1);
      assertFails(
          "08007",
          () -> {
            throw catchThrowable(outcome::get).getCause();
          });
      assertFails("57P01", term::requireLease);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "sluice.coordination", matches = "all")
  void aStandbyWaitsForTheLeaseOfASessionThatExpiredEarly() throws Exception {
    try (Relay relay = new Relay(service.ensemble)) {
      Term term = service.processBehind(relay).awaitTerm(ADDRESS);
      relay.lose(Relay.Loss.EVERYTHING);
      standby
          .session()
          .call(
              zooKeeper -> zooKeeper.multi(List.of(Op.delete(Znodes.ACTIVE, Znodes.ANY_VERSION))));
      assertThat(term.hasLease()).isTrue();
      standby.awaitTerm(ADDRESS);
      assertThat(term.hasLease()).isFalse();
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "sluice.coordination", matches = "all")
  void manySmallWritesDoNotLengthenTheLog() {
    Term term = standby.awaitTerm(ADDRESS);
    for (int i = 0; i < 3000; i++) {
      term.sequences().record(Map.of(50L, new SequenceDefinition.Position(i, true)));
    }
    await(() -> children(Znodes.LOG).size() < 1500);
  }

  /// Returns once the commit is in the log.
  private Future<?> commitUnheard(Term term, Relay relay) {
    relay.lose(Relay.Loss.ANSWERS);
    Future<?> outcome = inBackground(() -> commit(term, 1, 10));
    await(() -> !children(Znodes.LOG).isEmpty());
    return outcome;
  }

  /// As if its session and its lease had run out, without the wait.
  private Term depose(Term term) {
    standby.session().call(zooKeeper -> zooKeeper.multi(Election.resignation((int) term.epoch())));
    return standby.awaitTerm(ADDRESS);
  }

  private List<String> children(String path) {
    return standby.session().call(zooKeeper -> zooKeeper.getChildren(path, false));
  }

  private static Future<?> inBackground(Runnable task) {
    return CompletableFuture.runAsync(task, Thread.ofVirtual()::start);
  }
}
