package io.sluice.engine.activity;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.RunningQuery;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.QueryStatus;
import io.sluice.plan.explain.Explanation;
import io.sluice.sql.Secrets;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What is known of one statement, while it runs and afterwards. Thread-safe.
public final class LoggedQuery {
  private static final int MAX_CHARACTERS = 8192;

  /// @param pid its session's id
  public record Origin(long id, int pid, long userId, String user) {}

  private final long startMicros;
  private final long startNanos;

  /// Null for work that no client has asked for by a statement.
  private volatile @Nullable Origin origin;

  private String text = "";
  private boolean isShort;
  private QueryStatus.State state = QueryStatus.State.RUNNING;
  private QueryStatus.@Nullable Failure failure;
  private boolean hasSucceeded;
  private long nanos;
  private long rows;
  private long peakBytes;
  private long spilledBytes;
  private @Nullable RunningQuery query;
  private @Nullable Explanation plan;

  /// A short text can still make a large plan, which must not be what fills the heap.
  private @Nullable SoftReference<Explanation> keptPlan;

  public LoggedQuery(long startMicros, long startNanos) {
    this.startMicros = startMicros;
    this.startNanos = startNanos;
  }

  public @Nullable Origin origin() {
    return origin;
  }

  public Instant start() {
    return Instant.EPOCH.plus(startMicros, ChronoUnit.MICROS);
  }

  public synchronized QueryStatus.State state() {
    return state;
  }

  public synchronized long nanos() {
    return state.hasEnded() ? nanos : System.nanoTime() - startNanos;
  }

  public synchronized long rows() {
    return rows;
  }

  public synchronized long spilledBytes() {
    return spilledBytes;
  }

  public String redactedText() {
    String given;
    synchronized (this) {
      given = text;
    }
    return Secrets.redact(given);
  }

  /// Asks the nodes what it has used, if it still runs.
  public QueryStatus.Details details() {
    RunningQuery running;
    QueryStatus.Details known;
    String shown = redactedText();
    synchronized (this) {
      running = query;
      known =
          new QueryStatus.Details(
              shown, rows, peakBytes, spilledBytes, state.hasEnded() ? failure : null);
    }
    if (running == null) {
      return known;
    }
    Message.Usage now = Message.Usage.total(running.measure());
    return new QueryStatus.Details(
        shown,
        known.rows(),
        Math.max(known.peakBytes(), now.peakBytes()),
        known.spilledBytes() + now.spilledBytes(),
        null);
  }

  /// From 0 to 1. It is 0 while no plan runs.
  public double progress() {
    RunningQuery running;
    synchronized (this) {
      running = query;
    }
    return running == null ? 0 : running.progress().fraction();
  }

  public synchronized Optional<Explanation> plan() {
    return Optional.ofNullable(keptPlan == null ? plan : keptPlan.get());
  }

  public synchronized void planned(Explanation explanation) {
    plan = explanation;
  }

  public synchronized void setQueued(boolean isQueued) {
    if (state == QueryStatus.State.RUNNING || state == QueryStatus.State.QUEUED) {
      state = isQueued ? QueryStatus.State.QUEUED : QueryStatus.State.RUNNING;
    }
  }

  public synchronized void cancelling() {
    if (!state.hasEnded()) {
      state = QueryStatus.State.CANCELLING;
    }
  }

  public synchronized void started(RunningQuery running) {
    query = running;
  }

  /// A statement may run several queries, one after another.
  public synchronized void finished(List<Message.Usage> usages) {
    Message.Usage total = Message.Usage.total(usages);
    query = null;
    peakBytes = Math.max(peakBytes, total.peakBytes());
    spilledBytes += total.spilledBytes();
  }

  public synchronized void addRows(long count) {
    rows += count;
  }

  /// From here on, no cancellation counts against it.
  public synchronized void succeed() {
    hasSucceeded = true;
  }

  /// Only the message is kept: a detail may show keys that the user must not see.
  public synchronized void fail(SluiceException cause) {
    if (!hasSucceeded && failure == null && !state.hasEnded()) {
      failure = new QueryStatus.Failure(cause.state(), cut(cause.report().message()));
    }
  }

  synchronized void list(Origin given, String sql, List<Expr.Literal> parameters) {
    text = cut(sql);
    long size = sql.length();
    for (Expr.Literal parameter : parameters) {
      size +=
          switch (parameter.value()) {
            case String string -> string.length();
            case ByteBuffer bytes -> bytes.remaining();
            case null, default -> 0;
          };
    }
    isShort = size <= MAX_CHARACTERS;
    origin = given;
  }

  /// False if it had ended before.
  synchronized boolean end(boolean keepsPlan) {
    if (state.hasEnded()) {
      return false;
    }
    nanos = System.nanoTime() - startNanos;
    state =
        failure == null
            ? QueryStatus.State.FINISHED
            : switch (failure.state()) {
              case QUERY_CANCELED, ADMIN_SHUTDOWN -> QueryStatus.State.CANCELLED;
              default -> QueryStatus.State.FAILED;
            };
    keptPlan = keepsPlan && isShort && plan != null ? new SoftReference<>(plan) : null;
    plan = null;
    query = null;
    return true;
  }

  private static String cut(String text) {
    if (text.length() <= MAX_CHARACTERS) {
      return text;
    }
    return text.substring(
            0, MAX_CHARACTERS - (Character.isLowSurrogate(text.charAt(MAX_CHARACTERS)) ? 1 : 0))
        + "…";
  }
}
