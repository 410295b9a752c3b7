package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds `CREATE TABLE` and `CREATE VIEW`.
final class DefinitionBinder {
  private final Context context;

  DefinitionBinder(Context context) {
    this.context = context;
  }

  Statement table(Command.CreateTable create) {
    String name = newName(create.name(), create.ifExists());
    Outputs.checkWidth(create.columns().size(), create.name().getFirst().offset());
    Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
    for (Command.ColumnSpec spec : create.columns()) {
      String column = spec.name().text();
      ColumnDefinition definition =
          new ColumnDefinition(column, TypeNames.resolve(spec.type()), spec.notNull());
      if (spec.defaultValue() != null) {
        Operand value =
            new ExpressionBinder(context, Scope.empty(context), Clause.DEFAULT)
                .bind(spec.defaultValue().value());
        var _ = context.casts.assign(value, definition, Coercion.ASSIGNMENT);
        definition =
            new ColumnDefinition(
                column, definition.type(), spec.notNull(), spec.defaultValue().text());
      }
      if (columns.put(column, definition) != null) {
        throw ColumnLists.repeated(column, spec.name().offset());
      }
    }
    Distribution distribution =
        distribution(
            create.placement(),
            keys -> ColumnLists.ordinals(keys, List.copyOf(columns.keySet()), "the table"));
    return new Statement.CreateTable(
        new TableDefinition(
            context.catalog.newTableId(), name, List.copyOf(columns.values()), distribution),
        create.ifExists());
  }

  Statement.Run tableAs(Command.CreateTableAs create) {
    String name = newName(create.name(), create.ifExists());
    BoundQuery query = new QueryBinder(context).bindTop(create.query());
    List<String> names = columnNames(query, create.columns(), "table \"" + name + "\"");
    if (names.isEmpty()) {
      throw Errors.unsupported(create.query().offset(), "a table without columns");
    }
    Plan stored = stored(query);
    List<Column> output = stored.output();
    List<ColumnDefinition> columns = new ArrayList<>();
    for (Column column : output) {
      columns.add(new ColumnDefinition(names.get(columns.size()), column.type(), false));
    }
    Rows rows = Rows.named(query.plan(), name, names, query.plan().output());
    Distribution distribution =
        distribution(
            create.placement(),
            keys -> ColumnLists.outputOrdinals(context, keys, rows, "the table"));
    TableDefinition table =
        new TableDefinition(context.catalog.newTableId(), name, columns, distribution);
    Plan input = create.withData() ? stored : new Plan.Values(output, List.of());
    return new Statement.Run(
        "SELECT",
        new Plan.Insert(input, table, output, false),
        new Statement.CreateTable(table, create.ifExists()));
  }

  private Plan stored(BoundQuery query) {
    List<Expr> values = new ArrayList<>();
    for (Column column : query.plan().output()) {
      Operand value = new Operand(column.ref(), query.results().get(values.size()).offset());
      values.add(context.casts.convert(value, context.declaredModifiers.storedType(column)));
    }
    return Projection.of(context, query.plan(), values, query.names());
  }

  Statement view(Command.CreateView create) {
    String name = newName(create.name(), create.ifExists());
    if (create.ifExists() == Statement.IfExists.REPLACE) {
      context.openViews.push(name);
    }
    context.parameters = List.of();
    BoundQuery query = new QueryBinder(context).bind(create.query(), Scope.empty(context));
    List<String> names = columnNames(query, create.columns(), "view \"" + name + "\"");
    String text = renaming(create.text(), query.names(), names);
    return new Statement.CreateView(
        new ViewDefinition(name, names, text, List.copyOf(context.dependencies)),
        create.ifExists());
  }

  /// A view's stored query gives the view's own column names, so that each use can check that they
  /// are still the same. Where it can, it takes the columns that it renames by name.
  private static String renaming(String query, List<String> from, List<String> to) {
    if (from.equals(to)) {
      return query;
    }
    if (Set.copyOf(from).size() < from.size()) {
      String columns = to.stream().map(DefinitionBinder::quote).collect(Collectors.joining(", "));
      return "SELECT * FROM (" + query + ") AS renamed (" + columns + ")";
    }
    return IntStream.range(0, to.size())
        .mapToObj(i -> quote(from.get(i)) + " AS " + quote(to.get(i)))
        .collect(Collectors.joining(", ", "SELECT ", " FROM (" + query + ") AS renamed"));
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static List<String> columnNames(BoundQuery query, List<Name> aliases, String owner) {
    List<String> names = Rows.rename(query.names(), aliases, SqlState.SYNTAX_ERROR, owner);
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      if (!seen.add(names.get(i))) {
        throw ColumnLists.repeated(
            names.get(i),
            i < aliases.size() ? aliases.get(i).offset() : query.results().get(i).offset());
      }
    }
    return names;
  }

  private String newName(List<Name> qualified, Statement.IfExists ifExists) {
    Statement.Name name = Relations.unqualified(qualified);
    if (ifExists == Statement.IfExists.FAIL
        && (context.catalog.table(name.text()).isPresent()
            || context.catalog.view(name.text()).isPresent())) {
      throw Errors.at(
          name.offset(), SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name.text());
    }
    return name.text();
  }

  private static Distribution distribution(
      Command.@Nullable Placement placement, Function<List<Name>, List<Integer>> ordinals) {
    if (placement != null && placement.isReplicated()) {
      return new Distribution.Replication();
    }
    return placement == null || placement.hashKeys().isEmpty()
        ? new Distribution.RoundRobin()
        : new Distribution.Hash(ordinals.apply(placement.hashKeys()));
  }
}
