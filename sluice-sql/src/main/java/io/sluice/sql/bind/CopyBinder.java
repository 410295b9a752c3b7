package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Binds `COPY` between a file and a table or query.
final class CopyBinder {
  private static final String PARTITION_BY = "partition_by";
  private static final Map<String, String> BINARY = Map.of("format", "binary");

  private final Context context;

  CopyBinder(Context context) {
    this.context = context;
  }

  Statement.Run load(Command.CopyFrom copy) {
    Relations relations = new Relations(context);
    TableDefinition table = relations.table(copy.table(), "COPY into");
    if (copy.path() != null) {
      context.views.requireFileAccess("to COPY from a file", copy.path().offset());
    }
    context.written.require(table, Privilege.INSERT, copy.table().getFirst().offset());
    List<ColumnDefinition> targets = InsertBinder.targets(table, copy.columns());
    Expression.Text path = copy.path();

    int offset = path == null ? copy.table().getFirst().offset() : path.offset();
    FileSet files =
        path == null
            ? context.files.describeFor(
                null, clientOptions(copy.options(), "csv|text|json|parquet|arrow"), targets)
            : Errors.placing(
                offset,
                () ->
                    context.files.describeFor(path.value(), fileOptions(copy.options()), targets));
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

  Statement export(Command.CopyTo copy) {
    if (copy.path() != null) {
      context.views.requireFileAccess("to COPY to a file", copy.path().offset());
    }
    if (!QueryBinder.givesRows(copy.query())) {
      throw Errors.at(
          copy.query().offset(),
          SqlState.FEATURE_NOT_SUPPORTED,
          "COPY query must have a RETURNING clause");
    }
    BoundQuery query = new QueryBinder(context).bindTop(copy.query());
    Plan plan = query.plan();
    Expression.Text path = copy.path();
    if (path == null) {
      Map<String, String> options = clientOptions(copy.options(), "csv|text|json");
      return new Statement.CopyOut(
          new Statement.Run("COPY", new Plan.Output(plan, plan.output(), query.names()), List.of()),
          options.equals(BINARY) ? null : context.files.target("STDOUT", options, List.of()));
    }
    Map<String, String> options = new LinkedHashMap<>(fileOptions(copy.options()));
    options.remove(PARTITION_BY);
    List<Integer> partitions = partitionOrdinals(copy.options(), query);
    FileTarget target =
        Errors.placing(
            path.offset(), () -> context.files.target(path.value(), options, partitions));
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

  /// A client's rows are read and written exactly as PostgreSQL's defaults say, with no guessing.
  private static Map<String, String> clientOptions(List<Command.Option> written, String formats) {
    Map<String, String> options = new LinkedHashMap<>(fileOptions(written));
    // It only tells PostgreSQL how to mark its rows.
    options.remove("freeze");
    String format = options.computeIfAbsent("format", _ -> "text").toLowerCase(Locale.ROOT);
    if (format.equals("binary")) {
      for (String name : options.keySet()) {
        if (!name.equals("format")) {
          throw new SluiceException(
              name.matches("delimiter|null")
                  ? SqlState.SYNTAX_ERROR
                  : SqlState.FEATURE_NOT_SUPPORTED,
              "cannot specify %s in BINARY mode".formatted(name.toUpperCase(Locale.ROOT)));
        }
      }
      return BINARY;
    }
    if (!format.matches(formats)) {
      throw SluiceException.unsupported("FORMAT " + format + " with STDIN or STDOUT")
          .hint("The formats here are " + formats.replace("|", ", ") + " and binary.");
    }
    if (format.matches("csv|text")) {
      options.putIfAbsent("header", "false");
      options.putIfAbsent("delimiter", format.equals("csv") ? "," : "\t");
    }
    return options;
  }
}
