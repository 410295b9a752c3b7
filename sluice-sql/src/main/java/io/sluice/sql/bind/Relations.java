package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.system.SystemRelation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Resolves the names of tables, views and CTEs.
final class Relations {
  private final Context context;
  private final RelationNames names;

  Relations(Context context) {
    this.context = context;
    names = new RelationNames(context.catalog);
  }

  /// A table to write to or to analyze.
  TableDefinition table(List<Name> name, String action) {
    Definition relation = names.find(name).orElseThrow(() -> names.missing(name, List.of()));
    if (relation instanceof TableDefinition table) {
      return table;
    }
    if (relation instanceof SequenceDefinition) {
      RelationNames.requireKind(relation, "table", name.getFirst().offset());
    }
    throw Errors.unsupported(name.getFirst().offset(), action + " a view");
  }

  Rows read(List<Name> name, @Nullable String alias, Scope scope) {
    String text = name.getLast().text();
    int offset = name.getFirst().offset();
    List<Cte> ctes = name.size() == 1 ? scope.ctes() : List.of();
    for (Cte cte : ctes) {
      if (cte.name().equals(text)) {
        return readCte(cte, offset);
      }
    }
    ViewDefinition.Source source = context.views.source(name).orElse(null);
    Definition relation =
        (source == null ? names.find(name) : names.find(source.current()))
            .orElseThrow(() -> names.missing(name, ctes.stream().map(Cte::name).toList()));
    context.views.reader().require(relation, offset, Privilege.SELECT);
    String label = alias == null ? text : alias;
    Plan plan =
        switch (relation) {
          case TableDefinition table -> scan(table, alias == null ? table.name() : alias).plan();
          case ViewDefinition view -> context.views.expand(view, offset);
          case SequenceDefinition sequence -> new SequenceBinder(context).read(sequence);
          case FunctionDefinition _ -> throw new IllegalStateException("a function is no relation");
        };
    Long oid =
        SystemRelation.named(relation.fullName())
            .map(SystemRelation::oid)
            .orElse(context.catalog.oids(relation.fullName()).get(Part.WHOLE));
    if (oid != null) {
      context.catalog.noteRead(oid, plan.output());
    }
    Rows rows;
    if (source == null) {
      context.views.noteRead(name, relation, plan.output());
      rows = Rows.named(plan, label, relation.columnNames(), plan.output());
    } else {
      rows = asFirstSeen(source, relation, plan, label, offset);
    }
    return alias == null
        ? qualified(rows, source == null ? relation.fullName() : source.original(), name)
        : rows;
  }

  Rows scan(Relation relation, String alias) {
    List<Column> columns =
        relation.columns().stream().map(c -> context.ids.newColumn(c.name(), c.type())).toList();
    context.declaredModifiers.noteScan(columns);
    if (relation instanceof TableDefinition table) {
      context.primaryKeys.noteScan(table, columns);
    }
    if (relation instanceof FileSet) {
      context.fileColumns.addAll(columns);
    }
    Plan scan =
        new Plan.Scan(
            relation, alias, columns, IntStream.range(0, columns.size()).boxed().toList());
    return Rows.named(scan, alias, columns.stream().map(Column::name).toList(), columns);
  }

  /// Inside a view, a relation has the columns that it had when the view was defined.
  private Rows asFirstSeen(
      ViewDefinition.Source source, Definition relation, Plan plan, String label, int offset) {
    List<String> current = relation.columnNames();
    List<Column> output = plan.output();
    List<Column> columns = new ArrayList<>();
    for (ViewDefinition.SourceColumn column : source.columns()) {
      int ordinal = current.indexOf(column.current());
      if (ordinal < 0 && column.isUsed()) {
        throw context.views.outdated(
            offset, "\"%s\" has no column \"%s\"".formatted(relation.name(), column.current()));
      }
      // One that is gone still holds its place among the aliases, but nothing reads it.
      columns.add(
          ordinal < 0
              ? context.ids.newColumn(column.original(), SqlType.TEXT)
              : output.get(ordinal));
    }
    List<String> original =
        source.columns().stream().map(ViewDefinition.SourceColumn::original).toList();
    return Rows.named(plan, label, original, columns);
  }

  /// Lets a column be named through its table's schema too.
  static Rows qualified(Rows rows, RelationName name, List<Name> written) {
    String schema = Schemas.isTemporary(name.schema()) ? Schemas.OWN_TEMPORARY : name.schema();
    Map<String, List<Field>> tables = new LinkedHashMap<>(rows.tables());
    tables.put(schema + "." + name.name(), rows.fields());
    tables.put(Name.join(written), rows.fields());
    return new Rows(rows.plan(), rows.fields(), tables);
  }

  private Rows readCte(Cte cte, int offset) {
    if (!cte.isReadable()) {
      throw Errors.at(
          offset,
          SqlState.FEATURE_NOT_SUPPORTED,
          "WITH query \"%s\" does not have a RETURNING clause",
          cte.name());
    }
    context.nesting.reach(cte.levels(), offset);
    List<Column> sources = cte.definition().output();
    List<Column> output = new ArrayList<>();
    for (Column source : sources) {
      output.add(context.copy(List.of(source), cte.columnNames().get(output.size())));
    }
    Plan scan = new Plan.CteScan(cte.id(), cte.name(), List.copyOf(output), sources);
    return Rows.named(scan, cte.name(), cte.columnNames(), output);
  }
}
