package io.sluice.cluster.replica;

import io.sluice.cluster.coordination.ClusterView;
import io.sluice.engine.node.Transport;
import io.sluice.exchange.task.Caller;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Which members are there, and the lineup that follows from that. Thread-safe.
final class Attendance {
  private final Holdings holdings;

  /// A token for each connection.
  private final Map<Integer, Object> connections = new HashMap<>();

  /// Those whose inventory has been taken in, in that order.
  private final SequencedSet<Integer> present = new LinkedHashSet<>();

  private final Map<Integer, Set<Integer>> links = new HashMap<>();
  private ClusterView view;
  private volatile Lineup lineup;

  Attendance(ClusterView view, Holdings holdings) {
    this.view = view;
    this.holdings = holdings;
    lineup = Lineup.of(view, Set.of(), List.of(), Stream.empty());
  }

  Lineup lineup() {
    return lineup;
  }

  synchronized void see(ClusterView next) {
    view = next;
    review();
  }

  synchronized Object connect(int member) {
    Object connection = new Object();
    connections.put(member, connection);
    return connection;
  }

  /// Takes the step while the connection cannot be lost, or raises 08006 if it has been.
  synchronized <T> T during(int member, Object connection, Supplier<T> step) {
    if (!connection.equals(connections.get(member))) {
      throw Transport.lost(member);
    }
    return step.get();
  }

  synchronized Lineup admit(int member) {
    present.add(member);
    return review();
  }

  synchronized void link(int member, Set<Integer> peers) {
    links.put(member, peers);
    review();
  }

  synchronized void lose(int member) {
    connections.remove(member);
    present.remove(member);
    links.remove(member);
    holdings.leave(member);
    review();
  }

  synchronized Lineup review() {
    Set<Integer> usable =
        Lineup.linked(
            present.stream().filter(member -> view.member(member).isPresent()).toList(), links);
    List<Integer> before = lineup.usable().isEmpty() ? List.of() : lineup.servers();
    lineup = holdings.survey(all -> Lineup.of(view, usable, before, all));
    notifyAll();
    return lineup;
  }

  /// Returns whether the lineup has come to pass the test in time.
  synchronized boolean await(Predicate<Lineup> test, Duration patience) {
    long end = System.nanoTime() + patience.toNanos();
    try {
      for (long left = patience.toNanos();
          !test.test(lineup) && left > 0;
          left = end - System.nanoTime()) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    }
    return test.test(lineup);
  }
}
