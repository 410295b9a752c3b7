package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Rights;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Binds `VACUUM` and `ANALYZE`.
record VacuumBinder(Context context) {
  Statement bind(Command.Vacuum vacuum) {
    boolean isFull = false;
    boolean analyzes = false;
    for (Command.Option option : vacuum.options()) {
      Name name = option.name();
      switch (name.text()) {
        case "full" -> isFull = StatementBinder.isOn(option);
        case "analyze", "analyse" -> analyzes = StatementBinder.isOn(option);
        // These only tune work that segments do not need.
        case "freeze",
            "verbose",
            "truncate",
            "skip_locked",
            "disable_page_skipping",
            "process_toast" -> {
          var _ = StatementBinder.isOn(option);
        }
        default ->
            throw Errors.at(
                name.offset(),
                SqlState.SYNTAX_ERROR,
                "unrecognized VACUUM option \"%s\"",
                name.text());
      }
    }
    return new Statement.Vacuum(tables(vacuum.tables(), "VACUUM"), isFull, analyzes);
  }

  /// No names stand for all tables. As in PostgreSQL, those of other owners are left out.
  List<TableDefinition> tables(List<List<Name>> names, String command) {
    Rights rights = context.catalog.rights();
    if (names.isEmpty()) {
      return context.catalog.relations().stream()
          .filter(each -> each instanceof TableDefinition && rights.owns(each.fullName()))
          .map(TableDefinition.class::cast)
          .toList();
    }
    List<TableDefinition> tables = new ArrayList<>();
    for (List<Name> name : names) {
      TableDefinition table = new Relations(context).table(name, command + " of");
      if (rights.owns(table.fullName())) {
        tables.add(table);
      } else {
        context.catalog.warn(
            "permission denied to %s \"%s\", skipping it"
                .formatted(command.toLowerCase(Locale.ROOT), table.name()));
      }
    }
    return tables;
  }
}
