package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Name;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Follows the views that one statement expands, and notes what the statement itself reads, which a
/// new view then keeps.
final class Views {
  /// A name in the statement, with the columns of each place where it stands.
  private record Read(Definition relation, List<List<Column>> instances) {}

  private final Context context;

  /// Innermost first.
  private final Deque<ViewDefinition> expanding = new ArrayDeque<>();

  private final Set<RelationName> expanded = new HashSet<>();
  private final Map<List<String>, Read> reads = new LinkedHashMap<>();

  Views(Context context) {
    this.context = context;
  }

  /// Whether the statement reads the view, at any depth.
  boolean hasExpanded(RelationName view) {
    return expanded.contains(view);
  }

  void noteRead(List<Name> written, Definition relation, List<Column> columns) {
    reads
        .computeIfAbsent(Name.texts(written), _ -> new Read(relation, new ArrayList<>()))
        .instances()
        .add(columns);
  }

  /// What the statement has read so far.
  List<ViewDefinition.Source> sources() {
    List<ViewDefinition.Source> sources = new ArrayList<>();
    reads.forEach(
        (written, read) -> {
          List<ViewDefinition.SourceColumn> columns = new ArrayList<>();
          for (String name : read.relation().columnNames()) {
            boolean isUsed =
                read.instances().stream()
                    .anyMatch(each -> context.usedColumns.contains(each.get(columns.size())));
            columns.add(new ViewDefinition.SourceColumn(name, name, isUsed));
          }
          RelationName name = read.relation().fullName();
          sources.add(new ViewDefinition.Source(written, name, name, columns));
        });
    return sources;
  }

  /// What the name meant to the view that is being expanded. Empty outside any view.
  Optional<ViewDefinition.Source> source(List<Name> name) {
    List<String> written = Name.texts(name);
    return Optional.ofNullable(expanding.peek())
        .map(
            view ->
                view.sources().stream()
                    .filter(source -> source.written().equals(written))
                    .findFirst()
                    .orElseThrow());
  }

  /// A plan that puts out exactly the view's columns.
  Plan expand(ViewDefinition view, int offset) {
    if (view.schema().equals(Schemas.INFORMATION)) {
      return InformationSchema.read(view, context, offset);
    }
    if (expanding.contains(view)) {
      throw circular(view.fullName(), offset);
    }
    expanded.add(view.fullName());
    BoundQuery query;
    expanding.push(view);
    try {
      query =
          new QueryBinder(context)
              .bind(Parser.viewQuery(view.query(), offset), Scope.empty(context));
      if (!query.names().equals(view.outputNames())) {
        throw outdated(
            offset,
            "its query gave the columns (%s), but now gives (%s)"
                .formatted(
                    String.join(", ", view.outputNames()), String.join(", ", query.names())));
      }
    } catch (SluiceException error) {
      throw error.report().context() == null
          ? error.context("view \"" + view.name() + "\"")
          : error;
    } finally {
      expanding.pop();
    }
    // That the view's own query used them says nothing about the query around it.
    query.plan().output().forEach(context.usedColumns::remove);
    return query.plan();
  }

  static SluiceException circular(RelationName view, int offset) {
    return Errors.at(
        offset,
        SqlState.INVALID_OBJECT_DEFINITION,
        "view \"%s\" would be defined through itself",
        view.name());
  }

  /// For the innermost view, after a file has changed or a relation has been replaced.
  SluiceException outdated(int offset, String reason) {
    return Errors.at(
            offset,
            SqlState.INVALID_OBJECT_DEFINITION,
            "view \"%s\" is out of date: %s",
            expanding.element().name(),
            reason)
        .hint("Something that it reads has changed. Define it again with CREATE OR REPLACE VIEW.");
  }
}
