package io.sluice.data.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryAccountTest {
  private final MemoryAccount root = MemoryAccount.root(1 << 20);

  @Test
  void aRefusedChargeLeavesEveryAccountAsItWas() {
    MemoryAccount query = root.newChild();
    MemoryAccount operator = query.newChild();
    query.setLimitBytes(1000);
    operator.reserve(600);
    for (long bytes : new long[] {500, 2 << 20}) {
      assertThatThrownBy(() -> operator.reserve(bytes))
          .isInstanceOfSatisfying(
              SluiceException.class, e -> assertThat(e.state().code()).isEqualTo("53200"));
      assertThat(List.of(root.usedBytes(), query.usedBytes(), operator.usedBytes()))
          .containsOnly(600L);
    }
    operator.release(600);
    assertThat(root.usedBytes()).isZero();
    assertThat(operator.peakBytes()).isEqualTo(600);
  }

  @Test
  void aLeaseGivesItsArraysBackForReuse() {
    long[] first;
    try (Lease lease = root.newLease()) {
      first = lease.longs(1000);
      lease.free(lease.ints(100));
      assertThat(root.usedBytes()).isEqualTo(first.length * 8L);
    }
    assertThat(root.usedBytes()).isZero();
    try (Lease lease = root.newLease()) {
      assertThat(lease.longs(1024)).isSameAs(first);
    }
  }

  @Test
  void idleArraysMakeWayForCharges() {
    try (Lease lease = root.newLease()) {
      lease.bytes(1 << 19);
    }
    assertThat(root.pool().retainedBytes()).isEqualTo(1 << 19);
    root.reserve(900_000);
    assertThat(root.usedBytes() + root.pool().retainedBytes()).isLessThanOrEqualTo(1 << 20);
  }

  @Test
  void scratchReusesOnlyWhatWasTakenSinceTheMark() {
    try (Scratch scratch = new Scratch(root)) {
      long[] kept = scratch.longs(10);
      int mark = scratch.mark();
      long[] popped = scratch.longs(10);
      for (int i = 0; i < 100; i++) {
        scratch.bytes(1);
      }
      scratch.release(mark);
      assertThat(scratch.longs(10)).isSameAs(popped).isNotSameAs(kept);
      scratch.release(mark);
      assertThat(scratch.longs(5000).length).isGreaterThanOrEqualTo(5000);
    }
    assertThat(root.usedBytes()).isZero();
  }
}
