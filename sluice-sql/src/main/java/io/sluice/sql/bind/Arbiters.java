package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Operand;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Finds the unique indexes that decide what an `ON CONFLICT` clause counts as a conflict.
final class Arbiters {
  private Arbiters() {}

  /// Of several on the same columns, it gives only the strictest.
  ///
  /// @param scope has the target's columns
  static List<Index> of(
      Context context, Modification.OnConflict clause, TargetRows target, Scope scope) {
    TableDefinition table = target.table();
    if (clause.constraint() != null) {
      return List.of(named(table, clause.constraint()));
    }
    Map<Set<Integer>, Index> unique = new LinkedHashMap<>();
    table.indexes().stream()
        .filter(Index::isUnique)
        .forEach(
            index ->
                unique.merge(
                    Set.copyOf(index.ordinals()),
                    index,
                    (first, later) -> later.nullsAreDistinct() ? first : later));
    if (clause.key().isEmpty()) {
      if (!clause.assignments().isEmpty()) {
        throw Errors.at(
                clause.offset(),
                SqlState.SYNTAX_ERROR,
                "ON CONFLICT DO UPDATE requires inference specification or constraint name")
            .hint("For example, ON CONFLICT (column_name).");
      }
      return List.copyOf(unique.values());
    }
    Set<Integer> ordinals = new HashSet<>();
    for (Operand part :
        new ExpressionBinder(context, scope, Clause.INDEX_EXPRESSION).bindAll(clause.key())) {
      ordinals.add(target.values().indexOf(part.expr()));
    }
    if (clause.predicate() != null) {
      // Every index covers all rows, and so those of any predicate.
      var _ =
          new ExpressionBinder(context, scope, Clause.INDEX_PREDICATE)
              .condition(clause.predicate(), "WHERE");
    }
    Index index = unique.get(ordinals);
    if (index == null) {
      throw Errors.at(
          clause.offset(),
          SqlState.INVALID_COLUMN_REFERENCE,
          "there is no unique or exclusion constraint matching the ON CONFLICT specification");
    }
    return List.of(index);
  }

  private static Index named(TableDefinition table, Name name) {
    if (table.checks().stream().anyMatch(check -> check.name().equals(name.text()))) {
      throw Errors.at(
          name.offset(),
          SqlState.WRONG_OBJECT_TYPE,
          "constraint in ON CONFLICT clause has no associated index");
    }
    return table
        .index(name.text())
        .filter(Index::isConstraint)
        .orElseThrow(
            () ->
                Errors.at(
                    name.offset(),
                    SqlState.UNDEFINED_OBJECT,
                    "constraint \"%s\" for table \"%s\" does not exist",
                    name.text(),
                    table.name()));
  }
}
