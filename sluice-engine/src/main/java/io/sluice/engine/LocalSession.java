package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.catalog.Relations;
import io.sluice.engine.settings.Setting;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.Expr;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/// A session on a database in this JVM. It binds each statement against a snapshot, and carries out
/// those that need no plan.
final class LocalSession implements Session {
  private final Database database;
  private final Set<StatementScope> active = ConcurrentHashMap.newKeySet();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile Settings settings = Settings.DEFAULTS;
  private boolean isClosed;

  LocalSession(Database database) {
    this.database = database;
  }

  @Override
  public Result execute(String sql, List<Expr.Literal> parameters, Cancellation cancellation) {
    StatementScope scope = begin(cancellation);
    return scope.run(
        () -> {
          Statement statement =
              Sql.bind(
                  sql,
                  parameters,
                  scope.snapshot(),
                  database.cluster().files(),
                  scope.functions(),
                  scope.ids());
          return carryOut(statement, scope);
        });
  }

  @Override
  public void close() {
    lock.lock();
    try {
      isClosed = true;
    } finally {
      lock.unlock();
    }
    active.forEach(StatementScope::close);
    database.forget(this);
  }

  private StatementScope begin(Cancellation cancellation) {
    lock.lock();
    try {
      if (isClosed) {
        throw new SluiceException(SqlState.CONNECTION_DOES_NOT_EXIST, "the connection is closed");
      }
      Settings current = settings.with(Settings.MEMORY_LIMIT, database.memory().limitBytes());
      StatementScope scope = new StatementScope(database, current, cancellation, active::remove);
      active.add(scope);
      return scope;
    } finally {
      lock.unlock();
    }
  }

  private Result carryOut(Statement statement, StatementScope scope) {
    return switch (statement) {
      case Statement.Run run -> new PlanRunner(database, scope).run(run);
      case Statement.Explain explain -> new PlanRunner(database, scope).explain(explain);
      case Statement.CreateTable create ->
          commit("CREATE TABLE", relations -> relations.create(create));
      case Statement.CreateView create ->
          commit("CREATE VIEW", relations -> relations.create(create));
      case Statement.Drop drop -> commit("DROP " + drop.kind(), relations -> relations.drop(drop));
      case Statement.Configure configure -> configure(configure);
      case Statement.Show(var name) -> {
        Setting<?> setting = Settings.named(name);
        yield FinishedResult.ofLines(
            "SHOW", setting.name(), List.of(scope.settings().show(setting)));
      }
      case Statement.Analyze(var tables) ->
          analyze(tables.isEmpty() ? scope.snapshot().tables() : tables, scope);
    };
  }

  private Result commit(String commandTag, Consumer<Relations> change) {
    database.catalog().commit(change);
    return FinishedResult.of(commandTag, 0);
  }

  private Result configure(Statement.Configure statement) {
    Setting<?> setting = Settings.named(statement.setting());
    try {
      settings = settings.withText(setting, statement.value());
    } catch (SluiceException invalid) {
      throw invalid.at(statement.setting().offset());
    }
    if (setting.equals(Settings.MEMORY_LIMIT)) {
      database.memory().setLimitBytes(settings.get(Settings.MEMORY_LIMIT));
    }
    return FinishedResult.of(statement.value() == null ? "RESET" : "SET", 0);
  }

  /// Statistics are computed at their first use anyway; this only does so now.
  private static Result analyze(List<TableDefinition> tables, StatementScope scope) {
    for (TableDefinition table : tables) {
      for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
        scope.throwIfCancelled();
        scope.snapshot().column(table, ordinal);
      }
    }
    return FinishedResult.of("ANALYZE", 0);
  }
}
