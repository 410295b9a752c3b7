package io.sluice.engine.activity;

import io.sluice.engine.user.SessionUser;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.QueryStatus;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Numbers a database's statements, and keeps the latest that have ended. Thread-safe.
public final class QueryLog {
  private static final int LATEST = 1000;

  /// Of those that were slow or did not succeed, which a flood of quick ones must not wash away.
  private static final int NOTABLE = 200;

  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final AtomicLong lastId = new AtomicLong();
  private final Ring latest = new Ring(LATEST);
  private final Ring notable = new Ring(NOTABLE);
  private final List<Consumer<LoggedQuery>> watchers = new CopyOnWriteArrayList<>();

  /// Tells the watcher of each statement that ends, on that one's thread. Only a log that is
  /// watched keeps their plans.
  public void watch(Consumer<LoggedQuery> watcher) {
    watchers.add(watcher);
  }

  public void unwatch(Consumer<LoggedQuery> watcher) {
    watchers.remove(watcher);
  }

  public void begin(
      LoggedQuery query, int pid, SessionUser user, String sql, List<Expr.Literal> parameters) {
    query.list(
        new LoggedQuery.Origin(lastId.incrementAndGet(), pid, user.id(), user.name()),
        sql,
        parameters);
  }

  /// It may be called again, and for one that has not begun here.
  public void end(LoggedQuery query) {
    if (query.origin() != null && query.end(!watchers.isEmpty())) {
      latest.add(query);
      if (query.state() != QueryStatus.State.FINISHED || query.nanos() >= SLOW_NANOS) {
        notable.add(query);
      }
      for (Consumer<LoggedQuery> watcher : watchers) {
        watcher.accept(query);
      }
    }
  }

  /// In no order, and some of them twice.
  public Stream<LoggedQuery> ended() {
    return Stream.concat(latest.all(), notable.all());
  }

  private static final class Ring {
    private final AtomicReferenceArray<LoggedQuery> slots;
    private final AtomicLong count = new AtomicLong();

    Ring(int capacity) {
      slots = new AtomicReferenceArray<>(capacity);
    }

    void add(LoggedQuery query) {
      slots.setRelease((int) (count.getAndIncrement() % slots.length()), query);
    }

    Stream<LoggedQuery> all() {
      return IntStream.range(0, slots.length()).mapToObj(slots::get).filter(Objects::nonNull);
    }
  }
}
