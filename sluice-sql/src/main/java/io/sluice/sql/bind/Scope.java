package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The names that an expression can see: its own query's, then those of the queries around it.
final class Scope {
  /// One use of one of this scope's own columns.
  record Use(Expr.ColumnRef ref, Field field, int offset) {}

  private final Context context;
  private final @Nullable Scope parent;
  private final List<Field> fields;
  private final Map<String, List<Field>> tables;
  private final @Nullable Cte cte;
  private final List<Use> uses = new ArrayList<>();
  private final IdentityHashMap<Plan, List<Use>> usesBySubquery = new IdentityHashMap<>();
  private int outerUseCount;

  private Scope(
      Context context,
      @Nullable Scope parent,
      List<Field> fields,
      Map<String, List<Field>> tables,
      @Nullable Cte cte) {
    this.context = context;
    this.parent = parent;
    this.fields = fields;
    this.tables = tables;
    this.cte = cte;
  }

  static Scope empty(Context context) {
    return new Scope(context, null, List.of(), Map.of(), null);
  }

  Scope with(Rows rows) {
    return with(rows.fields(), rows.tables());
  }

  Scope with(List<Field> innerFields, Map<String, List<Field>> innerTables) {
    return new Scope(context, this, innerFields, innerTables, null);
  }

  Scope with(Cte inner) {
    return new Scope(context, this, List.of(), Map.of(), inner);
  }

  /// The CTEs in sight, innermost first.
  List<Cte> ctes() {
    return chain().stream().map(scope -> scope.cte).filter(Objects::nonNull).toList();
  }

  /// In the order of binding, with those from subqueries.
  List<Use> uses() {
    return uses;
  }

  /// How many names have been looked up through this scope and found further out.
  int outerUseCount() {
    return outerUseCount;
  }

  /// Remembers that a subquery made the uses from that index on.
  void noteSubquery(Plan query, int firstUse) {
    usesBySubquery.put(query, List.copyOf(uses.subList(firstUse, uses.size())));
  }

  List<Use> usesBy(Expr.Subquery subquery) {
    return usesBySubquery.getOrDefault(subquery.query(), List.of());
  }

  boolean hasOwnColumn(Name name) {
    return !matching(context, fields, name).isEmpty();
  }

  Expr resolve(List<Name> parts) {
    Name name = parts.getLast();
    int offset = parts.getFirst().offset();
    List<Name> qualifier = parts.subList(0, parts.size() - 1);
    List<String> candidates = new ArrayList<>();
    for (Scope scope : qualifier.isEmpty() ? chain() : List.of(owner(qualifier))) {
      List<Field> visible = scope.fieldsOf(qualifier);
      List<Field> found = matching(context, visible, name);
      if (found.size() > 1) {
        throw Errors.at(
                offset,
                SqlState.AMBIGUOUS_COLUMN,
                "column reference \"%s\" is ambiguous",
                name.text())
            .hint("It could be \"" + found.get(0) + "\" or \"" + found.get(1) + "\".");
      }
      if (found.size() == 1) {
        return use(scope, found.getFirst(), offset);
      }
      visible.forEach(field -> candidates.add(field.name()));
    }
    if (qualifier.isEmpty() && chain().stream().anyMatch(s -> s.tables.containsKey(name.text()))) {
      throw Errors.unsupported(offset, "a whole row as a value");
    }
    String shown = qualifier.isEmpty() ? "\"" + name.text() + "\"" : Name.join(parts);
    throw Spelling.suggest(
        Errors.at(offset, SqlState.UNDEFINED_COLUMN, "column %s does not exist", shown),
        name.text(),
        candidates);
  }

  /// The columns that `*` or `table.*` stands for.
  List<Use> expand(Expression.Star star) {
    Scope scope = star.qualifier().isEmpty() ? this : owner(star.qualifier());
    List<Use> expanded = new ArrayList<>();
    for (Field field : scope.fieldsOf(star.qualifier())) {
      expanded.add(new Use(use(scope, field, star.offset()), field, star.offset()));
    }
    return expanded;
  }

  /// The fields of that name or, if there are none, a file's that differ only in letter case.
  static List<Field> matching(Context context, List<Field> fields, Name name) {
    List<Field> exact = fields.stream().filter(field -> field.name().equals(name.text())).toList();
    if (!exact.isEmpty() || name.isQuoted()) {
      return exact;
    }
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(name.text()))
        .filter(field -> context.fileColumns.contains(field.column()))
        .toList();
  }

  private List<Field> fieldsOf(List<Name> qualifier) {
    return qualifier.isEmpty()
        ? fields
        : tables.getOrDefault(qualifier.getLast().text(), List.of());
  }

  private Scope owner(List<Name> qualifier) {
    String table = qualifier.getLast().text();
    List<String> candidates = new ArrayList<>();
    for (Scope scope : chain()) {
      if (scope.tables.containsKey(table) && Relations.isInPublicSchema(qualifier)) {
        return scope;
      }
      candidates.addAll(scope.tables.keySet());
    }
    throw Spelling.suggest(
        Errors.at(
            qualifier.getFirst().offset(),
            SqlState.UNDEFINED_TABLE,
            "missing FROM-clause entry for table \"%s\"",
            Name.join(qualifier)),
        table,
        candidates);
  }

  private Expr.ColumnRef use(Scope owner, Field field, int offset) {
    for (Scope scope = this; scope != null && scope != owner; scope = scope.parent) {
      scope.outerUseCount++;
    }
    Expr.ColumnRef ref = field.column().ref();
    owner.uses.add(new Use(ref, field, offset));
    return ref;
  }

  private List<Scope> chain() {
    List<Scope> chain = new ArrayList<>();
    for (Scope scope = this; scope != null; scope = scope.parent) {
      chain.add(scope);
    }
    return chain;
  }
}
