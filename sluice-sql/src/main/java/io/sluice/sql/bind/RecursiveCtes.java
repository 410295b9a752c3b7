package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The queries of one `WITH RECURSIVE`, which all see each other.
///
/// One that is read before its turn is bound on the spot, so they finish in an order in which each
/// follows those that it reads.
final class RecursiveCtes implements CteScope.Entry {
  private final Context context;
  private final Map<String, Query.Cte> written = new LinkedHashMap<>();
  private final Map<String, Cte> defined = new LinkedHashMap<>();
  private final LinkedHashMap<String, RecursionBinder> open = new LinkedHashMap<>();
  private @Nullable Scope scope;

  RecursiveCtes(Context context, List<Query.Cte> ctes) {
    this.context = context;
    ctes.forEach(cte -> written.put(cte.name().text(), cte));
  }

  /// @param inside the scope that has this clause
  List<Cte> defineAll(Scope inside) {
    scope = inside;
    written.keySet().forEach(this::define);
    return defined();
  }

  List<Cte> defined() {
    return List.copyOf(defined.values());
  }

  boolean declares(Name name) {
    return written.containsKey(name.text());
  }

  /// See [CteScope#selfReference].
  @Nullable Rows refer(Name name, CteScope.@Nullable Barrier barrier) {
    RecursionBinder recursion = open.get(name.text());
    if (recursion == null) {
      define(name.text());
      return null;
    }
    if (!open.sequencedKeySet().getLast().equals(name.text())) {
      throw Errors.unsupported(name.offset(), "mutual recursion between WITH items");
    }
    return recursion.previousRound(name.offset(), barrier);
  }

  private void define(String name) {
    if (!defined.containsKey(name)) {
      Query.Cte cte = requireNonNull(written.get(name));
      RecursionBinder recursion = new RecursionBinder(context, cte);
      open.put(name, recursion);
      defined.put(
          name, Cte.of(context, cte, () -> recursion.bind(cte.query(), requireNonNull(scope))));
      open.remove(name);
    }
  }
}
