package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.sql.Sql;
import io.sluice.sql.syntax.AccessCommand;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Binds a whole statement.
public final class StatementBinder {
  /// PostgreSQL's options of EXPLAIN that ask for more than Sluice shows.
  private static final List<String> OTHER_EXPLAIN_OPTIONS =
      List.of("settings", "generic_plan", "buffers", "serialize", "wal", "memory");

  private final Context context;

  public StatementBinder(Context context) {
    this.context = context;
  }

  public Statement bind(Command command) {
    if (context.catalog.isAborted() && !endsAbortedState(command)) {
      throw Catalog.transactionIsAborted();
    }
    return switch (dispatch(command)) {
      case Statement.Run run -> finished(run, false);
      case Statement.CopyOut(var query, var layout) ->
          new Statement.CopyOut(finished(query, false), layout);
      case Statement.Explain explain -> explain.of(finished(explain.statement(), true));
      case Statement.Define(var tag, var edits, Plan rewrite) ->
          new Statement.Define(
              tag,
              OwnerBinder.withOwners(context.catalog, edits),
              rewrite == null ? null : context.inliner.inline(rewrite));
      case Statement other -> other;
    };
  }

  /// Binds the statement without values for its parameters, if it can have any or give rows.
  ///
  /// @param declared the types of the first parameters, with `unknown` for those to be inferred
  public Sql.Outline outline(Command command, List<SqlType> declared) {
    boolean mayBind =
        switch (command) {
          case Command.Run _, Command.Execute _, Command.CreateTableAs _, Command.Session _ -> true;
          case Command.Explain explain -> !(explain.command() instanceof Command.CopyFrom);
          default -> false;
        };
    List<Statement> bound = new ArrayList<>();
    List<SqlType> types =
        context.inferParameters(
            declared,
            -1,
            () -> {
              if (mayBind) {
                bound.add(bind(command));
              }
            });
    return new Sql.Outline(types, bound.stream().findFirst());
  }

  private Statement.Run finished(Statement.Run run, boolean isExplained) {
    Plan plan = new CheckBinder(context).enforcedIn(context.inliner.inline(run.plan()));
    return new Statement.Run(
        run.command(),
        plan,
        OwnerBinder.withOwners(context.catalog, run.edits()),
        HintBinder.bind(context, plan, isExplained));
  }

  private Statement dispatch(Command command) {
    return switch (command) {
      case Command.Run run -> run(run.query());
      case Command.Session(Statement.Backup backup) -> {
        Permissions.of(context.catalog).requireSuperuser("to back up the database", -1);
        yield backup;
      }
      case Command.Session(Statement statement) -> statement;
      case Command.OfAccess(AccessCommand access) -> access(access);
      case Command.CreateTable create -> new DefinitionBinder(context).table(create);
      case Command.CreateTableAs create -> new DefinitionBinder(context).tableAs(create, false);
      case Command.CreateView create -> new DefinitionBinder(context).view(create);
      case Command.CreateFunction(var function, var replaces) ->
          new FunctionBinder(context, function).bind(replaces);
      case Command.DropFunctions drop -> new DropFunctionBinder(context).bind(drop);
      case Command.CreateSchema create -> new SchemaBinder(context.catalog).create(create);
      case Command.RenameSchema rename -> new SchemaBinder(context.catalog).rename(rename);
      case Command.DropSchemas drop -> new SchemaBinder(context.catalog).drop(drop);
      case Command.CreateIndex create -> new IndexBinder(context).create(create);
      case Command.CreateSequence create -> new SequenceBinder(context).create(create);
      case Command.Drop drop when drop.kind() == Command.ObjectKind.INDEX ->
          new IndexBinder(context).drop(drop);
      case Command.Drop drop -> new DropBinder(context.catalog).drop(drop);
      case Command.Truncate truncate -> new DropBinder(context.catalog).truncate(truncate);
      case Command.Alter alter -> new AlterBinder(context).bind(alter);
      case Command.Prepare prepare -> new PreparedBinder(context).prepare(prepare);
      case Command.Execute execute -> run(new PreparedBinder(context).open(execute));
      case Command.CopyFrom copy -> new CopyBinder(context).load(copy);
      case Command.CopyTo copy -> new CopyBinder(context).export(copy);
      case Command.Analyze(var tables) ->
          new Statement.Analyze(new VacuumBinder(context).tables(tables, "ANALYZE"));
      case Command.Vacuum vacuum -> new VacuumBinder(context).bind(vacuum);
      case Command.Explain explain -> explain(explain);
    };
  }

  private Statement access(AccessCommand command) {
    Catalog catalog = context.catalog;
    return switch (command) {
      case AccessCommand.CreateRole create -> new RoleBinder(catalog).create(create);
      case AccessCommand.AlterRole alter -> new RoleBinder(catalog).alter(alter);
      case AccessCommand.RenameRole rename -> new RoleBinder(catalog).rename(rename);
      case AccessCommand.DropRoles drop -> new RoleBinder(catalog).drop(drop);
      case AccessCommand.Membership change -> new RoleBinder(catalog).membership(change);
      case AccessCommand.Grant grant -> new GrantBinder(catalog, grant).bind();
      case AccessCommand.SetSchemaOwner set -> new OwnerBinder(catalog).setOwner(set);
      case AccessCommand.ReassignOwned reassign -> new OwnerBinder(catalog).reassign(reassign);
      case AccessCommand.DropOwned drop -> new OwnerBinder(catalog).drop(drop);
    };
  }

  private static boolean endsAbortedState(Command command) {
    return command instanceof Command.Session(Statement statement)
        && (statement instanceof Statement.End || statement instanceof Statement.RollBackTo);
  }

  private Statement run(Query query) {
    BoundQuery bound = new QueryBinder(context).bindTop(query);
    Plan plan = bound.plan();
    Modification change = QueryBinder.insertOf(query);
    return new Statement.Run(
        change == null ? "SELECT" : change.command(),
        QueryBinder.givesRows(query) ? new Plan.Output(plan, plan.output(), bound.names()) : plan,
        List.of());
  }

  private Statement explain(Command.Explain explain) {
    boolean analyze = false;
    boolean verbose = false;
    boolean costs = true;
    Command.Option timing = null;
    Command.Option summary = null;
    Statement.ExplainFormat format = Statement.ExplainFormat.TEXT;
    for (Command.Option option : explain.options()) {
      switch (option.name().text()) {
        case "analyze", "analyse" -> analyze = isOn(option);
        case "verbose" -> verbose = isOn(option);
        case "costs" -> costs = isOn(option);
        case "format" -> format = format(option);
        case "timing" -> timing = option;
        case "summary" -> summary = option;
        default -> requireOff(option);
      }
    }
    if (timing != null && isOn(timing) && !analyze) {
      throw Errors.at(
          timing.name().offset(),
          SqlState.INVALID_PARAMETER_VALUE,
          "EXPLAIN option TIMING requires ANALYZE");
    }
    Statement explained =
        explain.command() instanceof Command.CreateTableAs create
            ? new DefinitionBinder(context).tableAs(create, true)
            : dispatch(explain.command());
    if (!(explained instanceof Statement.Run run)) {
      throw Errors.at(
          explain.offset(), SqlState.SYNTAX_ERROR, "this statement has no plan to explain");
    }
    return new Statement.Explain(
        run,
        analyze,
        verbose,
        costs,
        timing == null ? analyze : isOn(timing),
        summary == null ? analyze : isOn(summary),
        format);
  }

  private static void requireOff(Command.Option option) {
    Name name = option.name();
    if (!OTHER_EXPLAIN_OPTIONS.contains(name.text())) {
      throw Spelling.suggest(
          Errors.at(
              name.offset(),
              SqlState.SYNTAX_ERROR,
              "unrecognized EXPLAIN option \"%s\"",
              name.text()),
          name.text(),
          List.of("analyze", "verbose", "costs", "timing", "summary", "format"));
    }
    if (isOn(option)) {
      throw Errors.unsupported(
          name.offset(), "EXPLAIN with " + name.text().toUpperCase(Locale.ROOT));
    }
  }

  static boolean isOn(Command.Option option) {
    return switch (Options.text(option).toLowerCase(Locale.ROOT)) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default ->
          throw Errors.at(
              option.name().offset(),
              SqlState.SYNTAX_ERROR,
              "%s requires a Boolean value",
              option.name().text());
    };
  }

  private static Statement.ExplainFormat format(Command.Option option) {
    String format = Options.text(option).toUpperCase(Locale.ROOT);
    int offset = option.name().offset();
    return switch (format) {
      case "TEXT", "JSON", "HTML" -> Statement.ExplainFormat.valueOf(format);
      case "XML", "YAML" -> throw Errors.unsupported(offset, "EXPLAIN with FORMAT " + format);
      default ->
          throw Errors.at(
              offset, SqlState.INVALID_PARAMETER_VALUE, "FORMAT must be TEXT, JSON or HTML");
    };
  }
}
