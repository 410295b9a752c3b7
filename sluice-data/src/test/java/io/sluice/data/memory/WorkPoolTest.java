package io.sluice.data.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkPoolTest {
  private static final long MB = 1 << 20;

  private final WorkPool pool = MemoryAccount.root(48 * MB).work();

  @Test
  void anOperatorLeavesAQuarterToThoseWhoComeLater() {
    try (Grant first = pool.newGrant(Long.MAX_VALUE);
        Grant second = pool.newGrant(Long.MAX_VALUE)) {
      assertThat(first.tryAdd(24 * MB + 1)).isFalse();
      assertThat(first.tryAdd(24 * MB)).isTrue();
      assertThat(second.allowedBytes()).isEqualTo(6 * MB);
      first.release(24 * MB);
      assertThat(second.allowedBytes()).isEqualTo(24 * MB);
    }
  }

  @Test
  void thoseThatSpillTakeEqualParts() {
    List<Grant> grants = Stream.generate(() -> pool.newGrant(Long.MAX_VALUE)).limit(4).toList();
    grants.forEach(Grant::startSpilling);
    assertThat(grants.getFirst().fairBytes()).isEqualTo(8 * MB);
    grants.subList(1, 4).forEach(Grant::close);
    assertThat(grants.getFirst().fairBytes()).isEqualTo(24 * MB);
    grants.getFirst().close();
  }

  @Test
  void aPartCountsAgainstTheWholeAndIsSureOfHalfItsSize() {
    Grant whole = new WorkPool(() -> 1 << 20, 1 << 30).newGrant(1000);
    try (whole) {
      Grant part = whole.newPart(400);
      assertThat(part.tryAdd(401)).isFalse();
      assertThat(part.tryAdd(100)).isTrue();
      assertThat(whole.tryAdd(901)).isFalse();
      assertThat(whole.tryAdd(900)).isTrue();
      assertThat(part.allowedBytes()).isEqualTo(200);
    }
  }

  @Test
  void workMemCapsAGrant() {
    try (Grant grant = pool.newGrant(MB)) {
      assertThat(grant.tryAdd(MB)).isTrue();
      assertThat(grant.tryAdd(1)).isFalse();
      assertThat(grant.heldBytes()).isEqualTo(MB);
    }
  }

  @Test
  void tablesGetHalfOfTheLimitAndOperatorsShareTheRest() {
    assertThat(pool.tryKeep(24 * MB)).isTrue();
    assertThat(pool.tryKeep(1)).isFalse();
    assertThat(pool.newGrant(Long.MAX_VALUE).allowedBytes()).isEqualTo(12 * MB);
    pool.stopKeeping(24 * MB);
    assertThat(pool.newGrant(Long.MAX_VALUE).allowedBytes()).isEqualTo(24 * MB);
  }

  @Test
  void databasesShareTheHeap() {
    try (Grant one = MemoryAccount.root(Long.MAX_VALUE).work().newGrant(Long.MAX_VALUE);
        Grant other = MemoryAccount.root(Long.MAX_VALUE).work().newGrant(Long.MAX_VALUE)) {
      one.add(one.allowedBytes());
      assertThat(one.heldBytes() + other.allowedBytes()).isLessThan(Machine.heapShareBytes());
    }
  }
}
