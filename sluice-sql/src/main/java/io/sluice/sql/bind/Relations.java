package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.PostgresNames;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Resolves the names of tables, views and CTEs.
final class Relations {
  private final Context context;

  Relations(Context context) {
    this.context = context;
  }

  /// There is one schema, which is `public`.
  static boolean isInPublicSchema(List<Name> name) {
    return name.size() == 1 || (name.size() == 2 && name.getFirst().text().equals("public"));
  }

  /// The name without its schema, for a relation that need not exist.
  static Statement.Name unqualified(List<Name> name) {
    int offset = name.getFirst().offset();
    if (name.size() > 2) {
      throw Errors.unsupported(offset, "a name with a database");
    }
    if (!isInPublicSchema(name)) {
      throw Errors.at(
          offset,
          SqlState.INVALID_SCHEMA_NAME,
          "schema \"%s\" does not exist",
          name.getFirst().text());
    }
    return new Statement.Name(name.getLast().text(), offset);
  }

  /// A table to write to or to analyze.
  TableDefinition table(List<Name> name, String action) {
    String text = name.getLast().text();
    if (isInPublicSchema(name) && context.catalog.view(text).isPresent()) {
      throw Errors.unsupported(name.getFirst().offset(), action + " a view");
    }
    return findTable(name).orElseThrow(() -> missing(name, List.of()));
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
    context.dependencies.add(text);
    Optional<TableDefinition> table = findTable(name);
    if (table.isPresent()) {
      return scan(table.get(), alias == null ? text : alias);
    }
    return context
        .catalog
        .view(text)
        .filter(_ -> isInPublicSchema(name))
        .map(view -> expand(view, offset))
        .orElseThrow(() -> missing(name, ctes));
  }

  Rows scan(Relation relation, String alias) {
    List<Column> columns =
        relation.columns().stream().map(c -> context.ids.newColumn(c.name(), c.type())).toList();
    context.declaredModifiers.noteScan(columns);
    if (relation instanceof FileSet) {
      context.fileColumns.addAll(columns);
    }
    Plan scan =
        new Plan.Scan(
            relation, alias, columns, IntStream.range(0, columns.size()).boxed().toList());
    return Rows.named(scan, alias, columns.stream().map(Column::name).toList(), columns);
  }

  private Optional<TableDefinition> findTable(List<Name> name) {
    return context.catalog.table(name.getLast().text()).filter(_ -> isInPublicSchema(name));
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

  private Rows expand(ViewDefinition view, int offset) {
    if (context.openViews.contains(view.name())) {
      throw Errors.at(
          offset,
          SqlState.INVALID_OBJECT_DEFINITION,
          "view \"%s\" would be defined through itself",
          view.name());
    }
    Set<String> dependencies = context.dependencies;
    context.dependencies = new HashSet<>();
    context.openViews.push(view.name());
    BoundQuery query;
    try {
      query =
          new QueryBinder(context)
              .bind(Parser.viewQuery(view.query(), offset), Scope.empty(context));
    } catch (SluiceException error) {
      throw error.report().context() == null
          ? error.context("view \"" + view.name() + "\"")
          : error;
    }
    context.openViews.pop();
    context.dependencies = dependencies;
    if (!query.names().equals(view.columnNames())) {
      throw Errors.at(
              offset,
              SqlState.INVALID_OBJECT_DEFINITION,
              "view \"%s\" was defined with the columns (%s), but its query now gives (%s)",
              view.name(),
              String.join(", ", view.columnNames()),
              String.join(", ", query.names()))
          .hint(
              "Something that it reads has changed. Define it again with CREATE OR REPLACE VIEW.");
    }
    return query.asRows(view.name());
  }

  private SluiceException missing(List<Name> name, List<Cte> ctes) {
    int offset = name.getFirst().offset();
    if (PostgresNames.isSystemRelation(Name.texts(name))) {
      return Errors.unsupported(offset, "the system catalog " + Name.join(name));
    }
    List<String> candidates = new ArrayList<>(context.catalog.relationNames());
    ctes.forEach(cte -> candidates.add(cte.name()));
    return Spelling.suggest(
        Errors.at(
            offset, SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", Name.join(name)),
        name.getLast().text(),
        candidates);
  }
}
