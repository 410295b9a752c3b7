package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.DeepStack;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.Catalog;
import io.sluice.sql.Invocation;
import io.sluice.sql.Sql;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// The plans of the statements that one session runs again and again, found by their text and the
/// types of their parameters. Thread-safe.
final class PlanCache {
  private static final int MAX_ENTRIES = 256;
  private static final int MAX_CHARACTERS = 16_384;

  /// Making a plan for all values costs about as much as planning twice.
  private static final int RUNS_BEFORE_REUSE = 3;

  private static final int MAX_RUNS_BETWEEN_TRIES = 1024;

  private record Key(String text, int executeOffset, List<SqlType> types, BitSet nulls) {
    static Key of(Invocation invocation) {
      List<SqlType> types = new ArrayList<>(invocation.parameters().size());
      BitSet nulls = new BitSet();
      for (Expr.Literal parameter : invocation.parameters()) {
        nulls.set(types.size(), parameter.value() == null);
        types.add(parameter.type());
      }
      return new Key(invocation.text(), invocation.executeOffset(), types, nulls);
    }
  }

  /// Decides when to make a plan, which it does ever more rarely while that does not pay.
  private static final class Entry {
    /// A short text can still make a large plan, which must not be what fills the heap.
    private @Nullable SoftReference<ReusablePlan> plan;

    private int patience = RUNS_BEFORE_REUSE;
    private int missesInARow;
    private long hits;

    synchronized @Nullable ReusablePlan plan() {
      return plan == null ? null : plan.get();
    }

    synchronized void hit() {
      missesInARow = 0;
      if (++hits > RUNS_BEFORE_REUSE) {
        patience = RUNS_BEFORE_REUSE;
      }
    }

    /// Returns whether it is time for another try.
    synchronized boolean miss() {
      return ++missesInARow >= patience;
    }

    synchronized void replace(@Nullable ReusablePlan made) {
      plan = made == null ? null : new SoftReference<>(made);
      patience = Math.min(2 * patience, MAX_RUNS_BETWEEN_TRIES);
      missesInARow = 0;
      hits = 0;
    }
  }

  private final Database database;
  private final SequencedMap<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final LongAdder reuseCount = new LongAdder();

  PlanCache(Database database) {
    this.database = database;
  }

  /// Runs the statement from a plan that it has, or makes now. Null if the statement must be bound
  /// as usual, which also raises whatever is wrong with it.
  @Nullable Result run(
      String sql, List<Expr.Literal> parameters, StatementScope scope, Catalog session) {
    Settings.PlanCacheMode mode = scope.settings().get(Settings.PLAN_CACHE_MODE);
    if (mode == Settings.PlanCacheMode.FORCE_CUSTOM_PLAN
        || scope.isInAbortedBlock()
        || DeepStack.isInUse()) {
      return null;
    }
    Invocation invocation =
        Sql.isExecute(sql)
            ? executed(sql, parameters, scope, session)
            : new Invocation(sql, -1, parameters);
    // A statement without parameters is seldom run again, and is not worth an entry.
    if (invocation == null
        || invocation.parameters().isEmpty()
        || invocation.text().length() > MAX_CHARACTERS) {
      return null;
    }
    Entry entry = entry(Key.of(invocation));
    ReusablePlan known = entry.plan();
    Result result =
        known == null ? null : known.run(invocation.parameters(), database, scope, session);
    if (result != null) {
      entry.hit();
      reuseCount.increment();
      return result;
    }
    if (!entry.miss() && mode == Settings.PlanCacheMode.AUTO) {
      return null;
    }
    ReusablePlan made = make(invocation, scope, session);
    entry.replace(made);
    return made == null ? null : made.run(invocation.parameters(), database, scope, session);
  }

  /// How many statements have run without being parsed, bound and optimized.
  long reuseCount() {
    return reuseCount.sum();
  }

  private synchronized Entry entry(Key key) {
    Entry entry = entries.computeIfAbsent(key, _ -> new Entry());
    if (entries.size() > MAX_ENTRIES) {
      entries.pollFirstEntry();
    }
    return entry;
  }

  private @Nullable ReusablePlan make(
      Invocation invocation, StatementScope scope, Catalog session) {
    try {
      return ReusablePlan.of(invocation, database, scope, session);
    } catch (SluiceException _) {
      scope.throwIfCancelled();
      return null;
    }
  }

  private static @Nullable Invocation executed(
      String sql, List<Expr.Literal> parameters, StatementScope scope, Catalog session) {
    WatchedCatalog watched = new WatchedCatalog(session);
    try {
      Invocation invocation =
          Sql.executed(
              sql,
              parameters,
              session::prepared,
              watched.catalog(),
              watched.files(),
              scope.functions());
      return watched.hasRefused() ? null : invocation;
    } catch (SluiceException _) {
      return null;
    }
  }
}
