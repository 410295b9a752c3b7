package io.sluice.cluster.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
  @Test
  void nodesThatJoinInTurnLeadEqualSharesAndTakeLittleMore() {
    Shape shape = new Shape(new UUID(0, 0), 24, 2);
    Placement placement = Placement.empty(24);
    List<Member> members = new ArrayList<>();
    for (int count = 1; count <= 4; count++) {
      members.add(member(count - 1, true, false));
      List<List<Integer>> before = placement.current().shards();
      placement = placement.following(shape, members);
      List<List<Integer>> after = placement.current().shards();
      assertThat(
              after.stream()
                  .collect(Collectors.groupingBy(List::getFirst, Collectors.counting()))
                  .values())
          .containsOnly(24L / count);
      long copies =
          IntStream.range(0, 24)
              .mapToLong(
                  shard ->
                      after.get(shard).stream()
                          .filter(each -> !before.get(shard).contains(each))
                          .count())
              .sum();
      assertThat(copies).isLessThanOrEqualTo(48 / count + 2);
    }
  }

  @Test
  void everyShardIsOnAsManyLiveNodesAsItCanBe() {
    Random random = new Random(7);
    for (int replicas = 1; replicas <= 3; replicas++) {
      Shape shape = new Shape(new UUID(0, 0), 1 + random.nextInt(12), replicas);
      Placement placement = Placement.empty(shape.shardCount());
      for (int step = 0; step < 40; step++) {
        List<Member> members =
            IntStream.range(0, 1 + step / 8)
                .mapToObj(id -> member(id, random.nextInt(3) > 0, random.nextInt(8) == 0))
                .toList();
        List<Integer> able =
            members.stream()
                .filter(each -> each.isLive() && !each.isDraining())
                .map(Member::id)
                .toList();
        Placement next = placement.following(shape, members);
        if (able.isEmpty()) {
          assertThat(next).isSameAs(placement);
          continue;
        }
        assertThat(next.current().shards()).hasSize(shape.shardCount());
        for (List<Integer> shard : next.current().shards()) {
          assertThat(shard)
              .doesNotHaveDuplicates()
              .isSubsetOf(able)
              .hasSize(Math.min(replicas, able.size()));
        }
        placement = Placement.decode(next.encode());
        assertThat(placement.following(shape, members)).isEqualTo(next);
      }
    }
  }

  private static Member member(int id, boolean isLive, boolean isDraining) {
    return new Member(id, id + 1, new Address("", 0, 0), isLive, isDraining);
  }
}
