package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Spelling;
import java.util.List;
import java.util.Locale;

/// Binds a whole statement.
public final class StatementBinder {
  /// PostgreSQL's options of EXPLAIN that ask for more than Sluice shows.
  private static final List<String> OTHER_EXPLAIN_OPTIONS =
      List.of("verbose", "settings", "generic_plan", "buffers", "serialize", "wal", "memory");

  private final Context context;

  public StatementBinder(Context context) {
    this.context = context;
  }

  public Statement bind(Command command) {
    return switch (command) {
      case Command.Run run -> run(run.query());
      case Command.CreateTable create -> new DefinitionBinder(context).table(create);
      case Command.CreateTableAs create -> new DefinitionBinder(context).tableAs(create);
      case Command.CreateView create -> new DefinitionBinder(context).view(create);
      case Command.CopyFrom copy -> new CopyBinder(context).load(copy);
      case Command.CopyTo copy -> new CopyBinder(context).export(copy);
      case Command.Drop(var kind, var names, var ifExists, var cascade) ->
          new Statement.Drop(
              kind, names.stream().map(Relations::unqualified).toList(), ifExists, cascade);
      case Command.Configure(var setting, var values) ->
          new Statement.Configure(
              setting(setting), values.isEmpty() ? null : String.join(", ", Name.texts(values)));
      case Command.Show show -> new Statement.Show(setting(show.setting()));
      case Command.Analyze(var tables) ->
          new Statement.Analyze(
              tables.stream()
                  .map(name -> new Relations(context).table(name, "ANALYZE of"))
                  .toList());
      case Command.Explain explain -> explain(explain);
    };
  }

  private static Statement.Name setting(Name name) {
    return new Statement.Name(name.text().toLowerCase(Locale.ROOT), name.offset());
  }

  private Statement run(Query query) {
    BoundQuery bound = new QueryBinder(context).bindTop(query);
    Plan plan = bound.plan();
    Modification change = QueryBinder.insertOf(query);
    return new Statement.Run(
        change == null ? "SELECT" : change.command(),
        QueryBinder.givesRows(query) ? new Plan.Output(plan, plan.output(), bound.names()) : plan,
        null);
  }

  private Statement explain(Command.Explain explain) {
    boolean analyze = false;
    boolean costs = true;
    Statement.ExplainFormat format = Statement.ExplainFormat.TEXT;
    for (Command.Option option : explain.options()) {
      switch (option.name().text()) {
        case "analyze", "analyse" -> analyze = isOn(option);
        case "costs" -> costs = isOn(option);
        case "format" -> format = format(option);
        // No operator is timed, and the totals come with ANALYZE, whatever these say.
        case "timing", "summary" -> isOn(option);
        default -> requireOff(option);
      }
    }
    if (!(bind(explain.command()) instanceof Statement.Run run)) {
      throw Errors.at(
          explain.offset(), SqlState.SYNTAX_ERROR, "this statement has no plan to explain");
    }
    return new Statement.Explain(run, analyze, costs, format);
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
          List.of("analyze", "costs", "format"));
    }
    if (isOn(option)) {
      throw Errors.unsupported(
          name.offset(), "EXPLAIN with " + name.text().toUpperCase(Locale.ROOT));
    }
  }

  private static boolean isOn(Command.Option option) {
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
      case "TEXT", "JSON" -> Statement.ExplainFormat.valueOf(format);
      case "XML", "YAML", "HTML" ->
          throw Errors.unsupported(offset, "EXPLAIN with FORMAT " + format);
      default ->
          throw Errors.at(offset, SqlState.INVALID_PARAMETER_VALUE, "FORMAT must be TEXT or JSON");
    };
  }
}
