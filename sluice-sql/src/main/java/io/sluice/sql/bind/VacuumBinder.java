package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;

/// Binds `VACUUM`.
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
    return new Statement.Vacuum(
        vacuum.tables().stream()
            .map(name -> new Relations(context).table(name, "VACUUM of"))
            .toList(),
        isFull,
        analyzes);
  }
}
