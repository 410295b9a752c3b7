package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Binds `COPY` between a file and a table or query.
final class CopyBinder {
  private static final String PARTITION_BY = "partition_by";

  private final Context context;

  CopyBinder(Context context) {
    this.context = context;
  }

  Statement.Run load(Command.CopyFrom copy) {
    Relations relations = new Relations(context);
    TableDefinition table = relations.table(copy.table(), "COPY into");
    List<ColumnDefinition> targets = InsertBinder.targets(table, copy.columns());
    Map<String, String> options = fileOptions(copy.options());
    int offset = copy.path().offset();
    FileSet files =
        Errors.placing(
            offset, () -> context.files.describeFor(copy.path().value(), options, targets));
    Rows file = relations.scan(files, files.name());
    List<Expr> values = new ArrayList<>();
    for (Column column : file.columns()) {
      // A file's strings are read as the column's type, whatever the format.
      Coercion coercion = column.type().kind().isString() ? Coercion.EXPLICIT : Coercion.ASSIGNMENT;
      values.add(
          context.casts.assign(
              new Operand(column.ref(), offset), targets.get(values.size()), coercion));
    }
    Plan typed = Projection.of(context, file.plan(), values, InsertBinder.names(targets));
    Plan rows = new InsertBinder(context).widen(typed, targets, table);
    return new Statement.Run("COPY", new Plan.Insert(rows, table, rows.output(), false), List.of());
  }

  Statement.Run export(Command.CopyTo copy) {
    if (!QueryBinder.givesRows(copy.query())) {
      throw Errors.at(
          copy.query().offset(),
          SqlState.FEATURE_NOT_SUPPORTED,
          "COPY query must have a RETURNING clause");
    }
    BoundQuery query = new QueryBinder(context).bindTop(copy.query());
    Map<String, String> options = new LinkedHashMap<>(fileOptions(copy.options()));
    options.remove(PARTITION_BY);
    List<Integer> partitions = partitionOrdinals(copy.options(), query);
    FileTarget target =
        Errors.placing(
            copy.path().offset(),
            () -> context.files.target(copy.path().value(), options, partitions));
    Plan plan = query.plan();
    return new Statement.Run(
        "COPY", new Plan.Export(plan, plan.output(), query.names(), target), List.of());
  }

  private List<Integer> partitionOrdinals(List<Command.Option> options, BoundQuery query) {
    for (Command.Option option : options) {
      if (option.name().text().equalsIgnoreCase(PARTITION_BY)) {
        if (option.values().isEmpty()) {
          throw Errors.at(
              option.name().offset(),
              SqlState.SYNTAX_ERROR,
              "PARTITION_BY requires a list of columns");
        }
        return ColumnLists.outputOrdinals(context, option.values(), query.asRows(""), "the query");
      }
    }
    return List.of();
  }

  private static Map<String, String> fileOptions(List<Command.Option> written) {
    Options options = new Options();
    written.forEach(option -> options.put(option.name(), Options.text(option)));
    return options.asMap();
  }
}
