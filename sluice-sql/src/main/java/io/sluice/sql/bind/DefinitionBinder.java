package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds `CREATE TABLE` and `CREATE VIEW`.
final class DefinitionBinder {
  private final Context context;
  private final RelationNames names;

  DefinitionBinder(Context context) {
    this.context = context;
    names = new RelationNames(context.catalog);
  }

  Statement table(Command.CreateTable create) {
    Command.NewRelation written = create.table();
    RelationName name = names.place(written.name(), written.isTemporary());
    TableDefinition empty =
        newTable(name, List.of(), new Distribution.RoundRobin(), create.onCommit(), written);
    if (names.skips(name, written)) {
      return new Statement.Define("CREATE TABLE", List.of());
    }
    TableDraft draft = new TableDraft(context, empty, written.offset());
    new TableElements(context, draft).addAll(create.elements());
    TableDefinition table = draft.table();
    checkWidth(table.columns(), written.offset());
    if (create.placement() != null) {
      table =
          table.withDistribution(
              distribution(
                  create.placement(),
                  keys -> ColumnLists.ordinals(keys, draft.table().columnNames(), "the table")));
    }
    List<CatalogEdit> edits = new ArrayList<>(names.create(table, written));
    edits.addAll(draft.sequenceEdits());
    return new Statement.Define("CREATE TABLE", edits);
  }

  /// @param isExplained whether a plan is wanted even if no table is to be filled
  Statement tableAs(Command.CreateTableAs create, boolean isExplained) {
    Command.NewRelation written = create.table();
    RelationName name = names.place(written.name(), written.isTemporary());
    BoundQuery query = new QueryBinder(context).bindTop(create.query());
    List<String> columnNames =
        columnNames(query, create.columns(), "table \"" + name.name() + "\"");
    Plan stored = stored(query);
    checkWidth(columns(columnNames, stored.output()), written.offset());
    List<Column> output = stored.output();
    Rows rows = Rows.named(query.plan(), name.name(), columnNames, query.plan().output());
    Distribution distribution =
        distribution(
            create.placement(),
            keys -> ColumnLists.outputOrdinals(context, keys, rows, "the table"));
    TableDefinition table =
        newTable(name, columns(columnNames, output), distribution, create.onCommit(), written);
    List<CatalogEdit> edits = names.create(table, written);
    if (create.withData() && !edits.isEmpty()) {
      return new Statement.Run("SELECT", new Plan.Insert(stored, table, output, false), edits);
    }
    return isExplained
        ? new Statement.Run(
            "SELECT",
            edits.isEmpty()
                ? new Plan.Output(new Plan.Values(output, List.of()), output, columnNames)
                : new Plan.Insert(new Plan.Values(output, List.of()), table, output, false),
            edits)
        : new Statement.Define("CREATE TABLE AS", edits);
  }

  Statement view(Command.CreateView create) {
    Command.NewRelation written = create.view();
    context.parameters = List.of();
    BoundQuery query = new QueryBinder(context).bind(create.query(), Scope.empty(context));
    List<ViewDefinition.Source> sources = context.views.sources();
    // A view cannot outlive what it reads.
    boolean isTemporary =
        written.isTemporary()
            || sources.stream().anyMatch(source -> Schemas.isTemporary(source.current().schema()));
    RelationName name = names.place(written.name(), isTemporary);
    if (written.ifExists() == Command.IfExists.REPLACE && context.views.hasExpanded(name)) {
      throw Views.circular(name, written.offset());
    }
    List<String> columnNames = columnNames(query, create.columns(), "view \"" + name.name() + "\"");
    ViewDefinition view =
        new ViewDefinition(
            name.schema(),
            name.name(),
            columns(columnNames, stored(query).output()),
            create.text(),
            query.names(),
            sources);
    return new Statement.Define("CREATE VIEW", names.create(view, written));
  }

  private TableDefinition newTable(
      RelationName name,
      List<ColumnDefinition> columns,
      Distribution distribution,
      TableDefinition.@Nullable OnCommit onCommit,
      Command.NewRelation written) {
    if (onCommit != null && !Schemas.isTemporary(name.schema())) {
      throw Errors.at(
          written.offset(),
          SqlState.INVALID_TABLE_DEFINITION,
          "ON COMMIT can only be used on temporary tables");
    }
    return new TableDefinition(
        context.catalog.newTableId(),
        name.schema(),
        name.name(),
        columns,
        distribution,
        Objects.requireNonNullElse(onCommit, TableDefinition.OnCommit.PRESERVE_ROWS));
  }

  static void checkWidth(List<ColumnDefinition> columns, int offset) {
    Outputs.checkWidth(columns.size(), offset);
    if (columns.isEmpty()) {
      throw Errors.unsupported(offset, "a table without columns");
    }
    for (ColumnDefinition column : columns) {
      TypeKind kind = Objects.requireNonNullElse(column.type().element(), column.type()).kind();
      // A stored name would not follow its object, as that of a type need not.
      if (kind == TypeKind.RECORD || (kind.isObjectName() && kind != TypeKind.REGTYPE)) {
        throw Errors.unsupported(offset, "a column of type " + kind.sqlName())
            .hint("Cast it to text or to oid.");
      }
    }
  }

  private Plan stored(BoundQuery query) {
    List<Expr> values = new ArrayList<>();
    for (Column column : query.plan().output()) {
      Operand value = new Operand(column.ref(), query.results().get(values.size()).offset());
      values.add(context.casts.convert(value, context.declaredModifiers.storedType(column)));
    }
    return Projection.of(context, query.plan(), values, query.names());
  }

  private static List<ColumnDefinition> columns(List<String> names, List<Column> output) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new ColumnDefinition(names.get(i), output.get(i).type(), false))
        .toList();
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

  static Distribution distribution(
      Command.@Nullable Placement placement, Function<List<Name>, List<Integer>> ordinals) {
    if (placement != null && placement.isReplicated()) {
      return new Distribution.Replication();
    }
    return placement == null || placement.hashKeys().isEmpty()
        ? new Distribution.RoundRobin()
        : new Distribution.Hash(ordinals.apply(placement.hashKeys()));
  }
}
