package io.sluice.sql.bind;

import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Finds the user functions that a name can mean.
final class FunctionNames {
  /// A function, and how early its schema comes on the path.
  record Visible(FunctionDefinition function, int rank) {}

  /// @param builtInRank that of `pg_catalog`, or -1 if the name cannot mean a built-in
  record Found(List<Visible> functions, int builtInRank) {}

  private final Context context;

  FunctionNames(Context context) {
    this.context = context;
  }

  Found find(List<Name> name) {
    RelationNames names = new RelationNames(context.catalog);
    String schema = names.writtenSchema(name);
    Optional<List<RelationName>> pinned = context.views.functions(name);
    if (pinned.isPresent()) {
      List<Visible> same = new ArrayList<>();
      for (RelationName each : pinned.get()) {
        all(each.name()).stream()
            .filter(function -> function.fullName().equals(each))
            .forEach(function -> same.add(new Visible(function, 0)));
      }
      return new Found(same, schema == null || schema.equals(Schemas.SYSTEM) ? 1 : -1);
    }
    if (schema != null) {
      names.requireSchema(schema, name.getFirst().offset());
      Permissions.of(context.catalog)
          .requireOnSchema(schema, Privilege.USAGE, name.getFirst().offset());
    }
    List<FunctionDefinition> all = all(name.getLast().text());
    if (all.isEmpty()) {
      return new Found(List.of(), 0);
    }
    List<String> path = schema == null ? path() : List.of(schema);
    return new Found(
        all.stream()
            .map(function -> new Visible(function, path.indexOf(function.schema())))
            .filter(visible -> visible.rank() >= 0)
            .toList(),
        path.indexOf(Schemas.SYSTEM));
  }

  /// A function that is being defined is among them, so that its recursion shows at once.
  private List<FunctionDefinition> all(String name) {
    List<FunctionDefinition> all = context.catalog.functions(name);
    FunctionDefinition fresh = context.newFunction;
    if (fresh == null || !fresh.name().equals(name)) {
      return all;
    }
    List<FunctionDefinition> after = new ArrayList<>(all);
    after.removeIf(old -> old.fullName().equals(fresh.fullName()));
    after.add(fresh);
    return after;
  }

  /// As in PostgreSQL, a temporary function must be named with its schema.
  private List<String> path() {
    List<String> path = new ArrayList<>(context.catalog.searchPath());
    path.remove(context.catalog.temporarySchema());
    if (!path.contains(Schemas.SYSTEM)) {
      path.addFirst(Schemas.SYSTEM);
    }
    return path;
  }
}
