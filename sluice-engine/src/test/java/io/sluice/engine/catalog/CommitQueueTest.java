package io.sluice.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.node.Cluster;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Commits against a journal that the test holds up, and then lets succeed or fail.
@Timeout(60)
class CommitQueueTest {
  private final BlockingQueue<List<Delta>> writes = new LinkedBlockingQueue<>();
  private final BlockingQueue<Optional<SluiceException>> outcomes = new LinkedBlockingQueue<>();
  private final Cluster cluster =
      Cluster.embedded(1, MemoryAccount.root(1 << 20), direct -> direct, null);
  private final CatalogStore store = new CatalogStore(cluster, this::write, Version.INITIAL);

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void thoseThatWaitAreWrittenTogetherAndNoneIsSeenBefore() throws InterruptedException {
    CompletableFuture<Void> first = commit("a");
    assertThat(writes.take()).hasSize(1);
    List<CompletableFuture<Void>> later = List.of(commit("b"), commit("c"), commit("d"));
    assertThat(schemas()).isEmpty();
    outcomes.add(Optional.empty());
    first.join();
    assertThat(writes.take()).hasSize(3);
    assertThat(schemas()).containsExactly("a");
    assertThat(later).noneMatch(CompletableFuture::isDone);
    outcomes.add(Optional.empty());
    later.forEach(CompletableFuture::join);
    assertThat(schemas()).containsExactly("a", "b", "c", "d");
  }

  @Test
  void aFailedWriteFailsWhatWasBuiltOnItAndNothingAfter() throws InterruptedException {
    List<CompletableFuture<Void>> doomed = List.of(commit("a"), commit("b"));
    outcomes.add(Optional.of(new SluiceException(SqlState.DISK_FULL, "full")));
    for (CompletableFuture<Void> commit : doomed) {
      assertThatThrownBy(commit::join).hasRootCauseMessage("full");
    }
    outcomes.add(Optional.empty());
    commit("a").join();
    assertThat(schemas()).containsExactly("a");
  }

  @Test
  void theLoserOfAConflictHearsOfItOnceItCanSeeTheWinner() throws InterruptedException {
    CompletableFuture<Void> winner = commit("a");
    CompletableFuture<Void> loser = commit("a");
    assertThat(loser).isNotDone();
    outcomes.add(Optional.empty());
    assertThatThrownBy(loser::join).hasMessageContaining("could not serialize");
    assertThat(schemas()).containsExactly("a");
    winner.join();
  }

  /// Creates a schema on a thread that has been interrupted, and returns once that waits or has
  /// ended.
  private CompletableFuture<Void> commit(String schema) throws InterruptedException {
    Transaction transaction = store.begin();
    try (Snapshot snapshot = transaction.snapshot()) {
      transaction.apply(
          snapshot, new Change(List.of(new CatalogEdit.CreateSchema(schema)), List.of()));
    }
    List<Thread> threads = new ArrayList<>();
    CompletableFuture<Void> done =
        CompletableFuture.runAsync(
            () -> {
              Thread.currentThread().interrupt();
              transaction.commit(() -> {}, () -> {});
            },
            task -> threads.add(Thread.ofPlatform().daemon().start(task)));
    while (!done.isDone() && threads.getFirst().getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }
    return done;
  }

  private List<String> schemas() {
    try (Pin pin = store.pin()) {
      return pin.version().schemas.stream()
          .filter(name -> !Schemas.INITIAL.contains(name))
          .sorted()
          .toList();
    }
  }

  private void write(List<Delta> commits, Version before) {
    Thread.interrupted();
    writes.add(commits);
    try {
      outcomes
          .take()
          .ifPresent(
              failure -> {
                throw failure;
              });
    } catch (InterruptedException interrupted) {
      throw new AssertionError(interrupted);
    }
  }
}
