package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/// Binds a `WITH` clause, and the query that it stands before.
final class WithBinder {
  private final Context context;

  WithBinder(Context context) {
    this.context = context;
  }

  /// @param mayWrite whether this is the statement's own clause, whose queries may change tables
  /// @param bindBody binds a body that is no modification
  BoundQuery bind(
      Query.With with,
      Scope outer,
      boolean mayWrite,
      BiFunction<Query, Scope, BoundQuery> bindBody) {
    check(with.ctes().list(), mayWrite);
    List<Cte> ctes = new ArrayList<>();
    Scope scope = outer;
    if (with.ctes().isRecursive()) {
      RecursiveCtes clause = new RecursiveCtes(context, with.ctes().list());
      scope = outer.with(clause);
      ctes.addAll(clause.defineAll(scope));
    } else {
      for (Query.Cte cte : with.ctes().list()) {
        Scope earlier = scope;
        ctes.add(Cte.of(context, cte, () -> new QueryBinder(context).bind(cte.query(), earlier)));
        scope = scope.with(ctes.getLast());
      }
    }
    if (with.body() instanceof Modification modification) {
      return new ModificationBinder(context).bind(modification, scope, ctes);
    }
    context.nesting.enter(ctes.size(), with.offset());
    BoundQuery body = bindBody.apply(with.body(), scope);
    context.nesting.leave(ctes.size());
    return body.withPlan(Cte.define(ctes, body.plan()));
  }

  private void check(List<Query.Cte> ctes, boolean mayWrite) {
    Set<String> names = new HashSet<>();
    for (Query.Cte cte : ctes) {
      Name name = cte.name();
      context.nesting.reach(names.size() + 1, name.offset());
      if (!names.add(name.text())) {
        throw Errors.at(
            name.offset(),
            SqlState.DUPLICATE_ALIAS,
            "WITH query name \"%s\" specified more than once",
            name.text());
      }
      if (!mayWrite && QueryBinder.insertOf(cte.query()) != null) {
        throw Errors.at(
            name.offset(),
            SqlState.FEATURE_NOT_SUPPORTED,
            "WITH clause containing a data-modifying statement must be at the top level");
      }
    }
  }
}
