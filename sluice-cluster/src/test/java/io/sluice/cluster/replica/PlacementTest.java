package io.sluice.cluster.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cluster.coordination.Address;
import io.sluice.cluster.coordination.ClusterView;
import io.sluice.cluster.coordination.Member;
import io.sluice.cluster.coordination.Shape;
import io.sluice.engine.catalog.Version;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// The decisions about copies, without a network.
class PlacementTest {
  private static final TableDefinition SPREAD = table(new Distribution.RoundRobin());
  private static final Set<Integer> ALL = Set.of(0, 1, 2);
  private static final long VISIT = 100;

  private final Holdings holdings = new Holdings(Version.INITIAL);

  PlacementTest() {
    ALL.forEach(member -> holdings.arrive(member, new ReplicaCall.Inventory(VISIT, List.of())));
  }

  @Test
  void aShardMovesOnlyOnceItsLeaderHasItAndTheReplicatedTables() {
    store(SPREAD, 101, 0, 1);
    store(table(new Distribution.Replication()), 102, 0, 1);
    assertThat(lineup(ALL, 2, 1).servers()).containsExactly(1, 1);
    assertThat(survey(lineup(ALL, 2, 1)).nextCopies().get(2)).containsExactlyInAnyOrder(101L, 102L);
    copy(2, 102);
    assertThat(lineup(ALL, 2, 1).servers()).containsExactly(1, 2);
    copy(2, 101);
    assertThat(lineup(ALL, 2, 1).servers()).containsExactly(2, 2);
  }

  @Test
  void anotherMemberStandsInForOneThatIsAway() {
    Holding file = store(SPREAD, 101, 0, 1);
    holdings.leave(0);
    Lineup lineup = lineup(Set.of(1, 2), 0, 1);
    assertThat(lineup.keepers(file)).containsExactly(1, 2);
    assertThat(survey(lineup).isSafe).isFalse();
    assertThat(holdings.settle(List.of(file), 2)).isFalse();
  }

  @Test
  void aSpareCopyGoesOnlyOnceTheOthersAreThereAndItIsUnused() {
    Holding file = store(SPREAD, 101, 0, 1);
    Holding.Copy spare = file.copies.get(0);
    spare.usedNanos -= TimeUnit.HOURS.toNanos(1);
    assertThat(survey(lineup(ALL, 1, 2)).spares).isEmpty();
    copy(2, 101);
    assertThat(survey(lineup(Set.of(0, 1), 1, 2)).spares).isEmpty();
    assertThat(holdings.claim(0, List.of(101L))).isEmpty();
    assertThat(survey(lineup(ALL, 1, 2)).spares).isEmpty();
    spare.usedNanos -= TimeUnit.HOURS.toNanos(1);
    assertThat(survey(lineup(ALL, 1, 2)).spares).containsExactly(spare);
  }

  @Test
  void whatWasTakenForAnOrphanCannotBeCommitted() {
    store(SPREAD, 101, 0, 1);
    holdings.leave(0);
    assertThat(holdings.arrive(0, new ReplicaCall.Inventory(200, List.of(101L, 150L))).orphans())
        .containsExactly(150L);
    assertThatThrownBy(() -> holdings.admit(SPREAD, 0, List.of(file(150))))
        .hasMessage("lost the connection to node dn1");
  }

  @Test
  void theLastCopyStaysEvenIfItIsDamaged() {
    Holding file = store(SPREAD, 101, 0, 1);
    holdings.conclude(holdings.condemn(file, List.of(0)), false);
    assertThat(holdings.condemn(file, List.of(1))).isEmpty();
    assertThat(file.copies).containsOnlyKeys(1);
  }

  @Test
  void aCopyThatArrivesAfterItsSegmentWasDroppedIsDroppedToo() {
    store(SPREAD, 101, 0, 1);
    List<Holding.Copy> arriving = holdings.claim(2, List.of(101L));
    assertThat(holdings.forget(List.of(file(101)))).containsOnlyKeys(0, 1);
    assertThat(holdings.conclude(arriving, true)).containsExactly(101L);
  }

  @Test
  void brokenLinksLeaveOutAsFewAsTheyCan() {
    List<Integer> present = List.of(0, 1, 2);
    assertThat(Lineup.linked(present, Map.of(0, ALL, 1, ALL, 2, ALL))).isEqualTo(ALL);
    assertThat(Lineup.linked(present, Map.of(0, Set.of(2), 1, ALL, 2, ALL)))
        .containsExactlyInAnyOrder(0, 2);
    assertThat(Lineup.linked(present, Map.of(0, Set.of(), 1, ALL, 2, ALL)))
        .containsExactlyInAnyOrder(1, 2);
  }

  private Holding store(TableDefinition table, long id, int writer, int other) {
    List<Holding> files = holdings.admit(table, writer, List.of(file(id)));
    copy(other, id);
    assertThat(holdings.settle(files, 2)).isTrue();
    return files.getFirst();
  }

  private void copy(int member, long id) {
    holdings.conclude(holdings.claim(member, List.of(id)), true);
  }

  /// Both shards have the same members.
  private Lineup lineup(Set<Integer> usable, int leader, int standby) {
    ClusterView view =
        new ClusterView(
            new Shape(new UUID(0, 0), 2, 2),
            IntStream.range(0, 3)
                .mapToObj(id -> new Member(id, 1, new Address("", 0, 0), true, false))
                .toList(),
            Collections.nCopies(2, List.of(leader, standby)),
            List.of());
    return holdings.survey(all -> Lineup.of(view, usable, List.of(), all));
  }

  private Survey survey(Lineup lineup) {
    return holdings.survey(all -> new Survey(lineup, _ -> true, all));
  }

  private static SegmentInfo file(long id) {
    return new SegmentInfo(0, id, 0, -1, 1, 1 << 20, List.of(), new SegmentInfo.InFile(0));
  }

  private static TableDefinition table(Distribution distribution) {
    return new TableDefinition(
        1,
        "public",
        "t",
        List.of(),
        distribution,
        TableDefinition.OnCommit.PRESERVE_ROWS,
        List.of(),
        List.of());
  }
}
