package io.sluice.cluster.coordination;

import static io.sluice.cluster.coordination.TestService.ADDRESS;
import static io.sluice.cluster.coordination.TestService.assertFails;
import static io.sluice.cluster.coordination.TestService.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.catalog.Version;
import io.sluice.engine.directory.Contents;
import io.sluice.engine.directory.Entry;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
  private final TestService service = new TestService();
  private final Coordination coordinator = service.process();
  private final Set<String> removed = ConcurrentHashMap.newKeySet();
  @TempDir Path directory;

  @AfterEach
  void close() {
    service.close();
  }

  @Test
  void shardsFollowNodesThatJoinLeaveReturnAndDrain() {
    coordinator.awaitTerm(ADDRESS);
    join(service.process(), "a");
    join(service.process(), "b");
    assertFails("55000", () -> coordinator.drain(0));
    assertFails("42704", () -> coordinator.drain(2));
    Coordination third = service.process();
    Member first = join(third, "c");
    awaitShardsOn(0, 1, 2);
    List<List<Integer>> before = coordinator.view().assignment();

    third.close();
    awaitShardsOn(0, 1);
    assertThat(coordinator.view().member(2).orElseThrow().isLive()).isFalse();
    Member again = join(service.process(), "c");
    assertThat(again.id()).isEqualTo(2);
    assertThat(again.incarnation()).isGreaterThan(first.incarnation());
    await(() -> coordinator.view().assignment().equals(before));
    assertThat(coordinator.view().member(2)).contains(again);

    coordinator.drain(0);
    awaitShardsOn(1, 2);
    assertThat(removed).isEmpty();
    coordinator.remove(0);
    await(() -> removed.contains("a"));
    assertFails("42704", () -> join(coordinator, "a"));
    assertThat(join(coordinator, "d").id()).isEqualTo(3);
  }

  @Test
  void aProcessThatLosesItsSessionIsBackByItself() throws Exception {
    Member member = join(coordinator, "a");
    Term first = coordinator.awaitTerm(ADDRESS);
    await(() -> coordinator.view().member(0).equals(Optional.of(member)));
    coordinator.session().handle().getTestable().injectSessionExpiration();
    Commits.commit(first, 1, 10);

    await(
        () ->
            coordinator
                .session()
                .call(
                    zooKeeper ->
                        zooKeeper
                            .getChildren(Znodes.LIVE, false)
                            .contains(
                                "%d@%x"
                                    .formatted(member.incarnation(), zooKeeper.getSessionId()))));
    await(
        () ->
            coordinator
                .session()
                .call(
                    zooKeeper ->
                        zooKeeper.exists(Znodes.ACTIVE, false).getEphemeralOwner()
                            == zooKeeper.getSessionId()));
    first.requireLease();
    await(
        () ->
            coordinator
                .view()
                .coordinators()
                .equals(List.of(new Candidate(ADDRESS, first.epoch()))));
    assertThat(coordinator.view().members()).containsExactly(member);
    assertThat(removed).isEmpty();
  }

  @Test
  void segmentIdsComeAfterThoseOfTheSeed() {
    long last = 12_345_678_901_234L;
    Contents seed = new Contents(new Entry.Header(2, 0, last), Version.INITIAL, Map.of(), 0);
    try (TestService other = new TestService()) {
      Coordination restored = other.connect(other.ensemble);
      assertThat(restored.create(seed, 2)).isTrue();
      assertThat(join(restored, "a").segmentIdFloor()).isGreaterThan(last);
    }
  }

  @Test
  void aStandbyIsListedAndTakesOver() throws Exception {
    Address other = new Address("127.0.0.1", 2, 2);
    Term first = coordinator.awaitTerm(ADDRESS);
    Coordination standby = service.process();
    Set<List<Candidate>> heard = ConcurrentHashMap.newKeySet();
    standby.watch(
        view ->
            heard.add(
                view.coordinators().stream()
                    .sorted(Comparator.comparingLong(Candidate::epoch))
                    .toList()));
    Future<Term> second =
        CompletableFuture.supplyAsync(() -> standby.awaitTerm(other), Thread.ofVirtual()::start);
    await(() -> heard.contains(List.of(new Candidate(other, 0), new Candidate(ADDRESS, 1))));
    assertThat(second).isNotDone();
    coordinator.close();
    second.get().requireLease();
    assertThat(first.hasLease()).isFalse();
    await(() -> heard.contains(List.of(new Candidate(other, 2))));
  }

  @Test
  void aDirectoryServesOneProcessOfOneCluster() {
    join(coordinator, "a");
    coordinator.join(directory.resolve("a"), ADDRESS, () -> {});
    await(() -> removed.contains("a"));
    try (TestService other = new TestService()) {
      assertFails("55000", () -> join(other.process(), "a"));
    }
  }

  private Member join(Coordination process, String name) {
    return process.join(directory.resolve(name), ADDRESS, () -> removed.add(name));
  }

  private void awaitShardsOn(Integer... members) {
    await(
        () -> {
          List<List<Integer>> shards = coordinator.view().assignment();
          return shards.stream().allMatch(shard -> shard.size() == 2)
              && shards.stream()
                  .flatMap(List::stream)
                  .collect(Collectors.toSet())
                  .equals(Set.of(members));
        });
  }
}
