package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.engine.catalog.Change;
import io.sluice.engine.settings.Setting;
import io.sluice.files.format.LineEncoder;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.PreparedQuery;
import io.sluice.plan.catalog.TableDefinition;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Carries out one bound statement, by handing it to the part that it concerns.
final class StatementRunner {
  private final Database database;
  private final SessionState session;
  private final StatementScope scope;

  StatementRunner(Database database, SessionState session, StatementScope scope) {
    this.database = database;
    this.session = session;
    this.scope = scope;
  }

  Result run(Statement statement) {
    long now = scope.clock().statementMicros();
    return switch (statement) {
      case Statement.Run run -> new PlanRunner(database, scope).run(run);
      case Statement.CopyOut copy -> copyOut(copy);
      case Statement.Explain explain ->
          new Explainer(new PlanRunner(database, scope), scope).explain(explain);
      case Statement.Define define -> done(define.commandTag(), () -> define(define));
      case Statement.Analyze(var tables) -> done("ANALYZE", () -> tables.forEach(this::analyze));
      case Statement.Vacuum vacuum -> done("VACUUM", () -> vacuum(vacuum));
      case Statement.Configure(var tag, var assignments, var isLocal) ->
          done(tag, () -> session.configure(assignments, isLocal));
      case Statement.Backup(var directory) ->
          done("BACKUP", () -> database.backUp(directory, scope::throwIfCancelled));
      case Statement.ResetAll() -> done("RESET", session::resetAll);
      case Statement.Show(var name) -> {
        Setting<?> setting = scope.settings().named(name);
        yield FinishedResult.ofLines(
            "SHOW", setting.name(), List.of(scope.settings().show(setting)));
      }
      case Statement.Begin(var tag, var modes) -> done(tag, () -> session.begin(modes, now));
      case Statement.End end ->
          FinishedResult.of(
              session.end(end, now, scope::throwIfCancelled) ? "COMMIT" : "ROLLBACK", 0);
      case Statement.Savepoint(var name) -> done("SAVEPOINT", () -> session.savepoint(name));
      case Statement.Release(var name) -> done("RELEASE", () -> session.release(name));
      case Statement.RollBackTo(var name) -> done("ROLLBACK", () -> session.rollBackTo(name));
      case Statement.Prepare prepare -> done("PREPARE", () -> prepare(prepare));
      case Statement.Deallocate(var name) ->
          name == null
              ? done("DEALLOCATE ALL", session.prepared()::clear)
              : done("DEALLOCATE", () -> deallocate(name));
      case Statement.DiscardSequences() ->
          done("DISCARD SEQUENCES", session.currentValues()::clear);
      case Statement.Discard(var all) ->
          all ? done("DISCARD ALL", this::discardAll) : done("DISCARD TEMP", this::dropTemporary);
    };
  }

  /// The fields that running it would give, or null if it gives no rows.
  @Nullable List<Result.Field> fields(Statement statement) {
    return switch (statement) {
      case Statement.Run(_, Plan.Output output, _, _) -> scope.origins().fields(output);
      case Statement.Explain _ -> List.of(new Result.Field(Explainer.COLUMN, SqlType.TEXT));
      case Statement.Show show -> run(show).fields();
      default -> null;
    };
  }

  private Result copyOut(Statement.CopyOut copy) {
    FileTarget layout = copy.layout();
    if (layout == null) {
      if (!session.isRemote()) {
        throw Client.binaryNeedsServer();
      }
      return new CopiedResult(run(copy.query()), null);
    }
    Plan.Output output = (Plan.Output) copy.query().plan();
    LineEncoder encoder =
        database
            .cluster()
            .files()
            .lineEncoder(
                layout,
                output.names(),
                output.output().stream().map(Column::type).toList(),
                scope.clock().zone());
    return new CopiedResult(run(copy.query()), encoder);
  }

  private static Result done(String commandTag, Runnable action) {
    action.run();
    return FinishedResult.of(commandTag, 0);
  }

  private void define(Statement.Define define) {
    scope.requireWritable(define.commandTag());
    if (define.rewrite() == null) {
      edit(define.edits());
    } else {
      new PlanRunner(database, scope).rewrite(define.rewrite(), define.edits());
    }
  }

  private void edit(List<CatalogEdit> edits) {
    if (!edits.isEmpty()) {
      scope.apply(new Change(edits, List.of()));
      scope.complete(() -> {});
    }
  }

  private void analyze(TableDefinition table) {
    for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
      scope.throwIfCancelled();
      scope.snapshot().analyze(table, ordinal);
    }
    database.noteAnalyzed();
  }

  private void vacuum(Statement.Vacuum vacuum) {
    if (session.isInBlock()) {
      throw new SluiceException(
          SqlState.ACTIVE_SQL_TRANSACTION, "VACUUM cannot run inside a transaction block");
    }
    scope.requireWritable("VACUUM");
    for (TableDefinition table : vacuum.tables()) {
      database.compaction().vacuum(scope, table.id(), vacuum.isFull());
      scope.renewTransaction();
      if (vacuum.analyzes()) {
        scope.snapshot().manifest(table.id()).ifPresent(now -> analyze(now.definition()));
      }
    }
  }

  private void prepare(Statement.Prepare prepare) {
    Statement.Name name = prepare.name();
    if (session.prepared().putIfAbsent(name.text(), prepare.query()) != null) {
      throw new SluiceException(
              SqlState.DUPLICATE_PREPARED_STATEMENT,
              "prepared statement \"%s\" already exists".formatted(name.text()))
          .at(name.offset());
    }
  }

  private void deallocate(Statement.Name name) {
    if (session.prepared().remove(name.text()) == null) {
      throw PreparedQuery.missing(name.text()).at(name.offset());
    }
  }

  private void discardAll() {
    if (session.status() != Session.Status.IDLE) {
      throw new SluiceException(
          SqlState.ACTIVE_SQL_TRANSACTION, "DISCARD ALL cannot run inside a transaction block");
    }
    dropTemporary();
    session.prepared().clear();
    session.currentValues().clear();
    session.resetAll();
  }

  private void dropTemporary() {
    Collection<Definition> all = scope.snapshot().relations().values();
    List<Definition> own =
        all.stream().filter(each -> each.schema().equals(session.temporarySchema())).toList();
    if (!own.isEmpty()) {
      edit(new Dependents(all).dropWithCascade(own));
    }
  }
}
