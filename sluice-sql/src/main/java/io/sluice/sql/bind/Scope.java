package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The names that an expression can see: its own query's, then those of the queries around it.
final class Scope {
  /// One use of one of this scope's own columns.
  record Use(Expr.ColumnRef ref, Field field, int offset) {}

  /// How far binding had come in a scope and those around it.
  record Mark(Scope scope, int useCount, int aggregateCount, @Nullable Mark outer) {
    /// The mark of the innermost scope that has been used since, or else this one.
    Mark innermostUsed() {
      for (Mark mark = this; mark != null; mark = mark.outer) {
        if (mark.scope.uses.size() > mark.useCount || mark.hasNewAggregates()) {
          return mark;
        }
      }
      return this;
    }

    boolean hasNewAggregates() {
      return scope.aggregateCount > aggregateCount;
    }
  }

  private final Context context;
  private final @Nullable Scope parent;
  private final List<Field> fields;
  private final Map<String, List<Field>> tables;
  private final CteScope ctes;
  private final List<Use> uses = new ArrayList<>();
  private final IdentityHashMap<List<Field>, FieldIndex> indexes = new IdentityHashMap<>(2);

  /// Whether the parent has more items of the same `FROM` clause.
  private boolean continuesParent;

  /// Only in the scope of a function's parameters: those whose values are known.
  private @Nullable Map<Column, Expr> constants;

  private @Nullable Aggregation aggregation;
  private int aggregateCount;
  private int outerUseCount;

  private Scope(
      Context context,
      @Nullable Scope parent,
      List<Field> fields,
      Map<String, List<Field>> tables,
      CteScope ctes) {
    this.context = context;
    this.parent = parent;
    this.fields = fields;
    this.tables = tables;
    this.ctes = ctes;
  }

  static Scope empty(Context context) {
    return new Scope(context, null, List.of(), Map.of(), CteScope.EMPTY);
  }

  /// What a function's body sees beyond its own tables.
  static Scope ofFunction(
      Context context, String name, List<Column> parameters, Map<Column, Expr> constants) {
    List<Field> fields =
        parameters.stream().map(each -> new Field(name, each.name(), each)).toList();
    Scope scope = new Scope(context, null, fields, Map.of(name, fields), CteScope.EMPTY);
    scope.constants = constants;
    return scope;
  }

  /// `$n` in a function's body. Empty elsewhere, and past its last parameter.
  Optional<Expr> parameter(int number) {
    Scope root = chain().getLast();
    return root.constants == null || number > root.fields.size()
        ? Optional.empty()
        : Optional.of(value(root, root.fields.get(number - 1), -1));
  }

  Scope with(Rows rows) {
    return with(rows.fields(), rows.tables());
  }

  Scope with(List<Field> innerFields, Map<String, List<Field>> innerTables) {
    return new Scope(context, this, innerFields, innerTables, ctes);
  }

  /// Adds `FROM` items on the same level as this scope's, so that neither hides the other's
  /// columns.
  Scope beside(Rows rows) {
    Scope scope = with(rows);
    scope.continuesParent = true;
    return scope;
  }

  Scope with(CteScope.Entry entry) {
    return new Scope(context, this, List.of(), Map.of(), new CteScope(entry, ctes));
  }

  CteScope cteScope() {
    return ctes;
  }

  /// The CTEs in sight, innermost first.
  List<Cte> ctes() {
    return ctes.defined();
  }

  /// In the order of binding, with those from subqueries.
  List<Use> uses() {
    return uses;
  }

  /// How many names have been looked up through this scope and found further out.
  int outerUseCount() {
    return outerUseCount;
  }

  Mark mark() {
    return new Mark(this, uses.size(), aggregateCount, parent == null ? null : parent.mark());
  }

  /// Where a subquery's aggregates over this scope's columns go, while the clause allows any.
  void acceptAggregates(@Nullable Aggregation target) {
    aggregation = target;
  }

  @Nullable Aggregation aggregation() {
    return aggregation;
  }

  void noteAggregate() {
    aggregateCount++;
  }

  boolean hasOwnColumn(Name name) {
    return !index(fields).matching(name).isEmpty();
  }

  Expr resolve(List<Name> parts) {
    Name name = parts.getLast();
    int offset = parts.getFirst().offset();
    List<Name> qualifier = parts.subList(0, parts.size() - 1);
    List<Scope> searched = qualifier.isEmpty() ? chain() : List.of(owner(qualifier));
    List<Field> found = new ArrayList<>();
    Scope owner = this;
    for (Scope scope : searched) {
      if (found.addAll(scope.matching(qualifier, name))) {
        owner = scope;
      }
      if (!found.isEmpty() && !scope.continuesParent) {
        break;
      }
    }
    if (found.size() > 1) {
      throw Errors.at(
              offset,
              SqlState.AMBIGUOUS_COLUMN,
              "column reference \"%s\" is ambiguous",
              name.text())
          .hint("It could be \"" + found.get(0) + "\" or \"" + found.get(1) + "\".");
    }
    if (found.size() == 1) {
      return value(owner, found.getFirst(), offset);
    }
    if (qualifier.isEmpty()
        && searched.stream()
            .anyMatch(s -> s.constants == null && s.tables.containsKey(name.text()))) {
      return wholeTable(name);
    }
    String shown = qualifier.isEmpty() ? "\"" + name.text() + "\"" : Name.join(parts);
    throw Spelling.suggest(
        Errors.at(offset, SqlState.UNDEFINED_COLUMN, "column %s does not exist", shown),
        name.text(),
        searched.stream()
            .flatMap(scope -> scope.fieldsOf(qualifier).stream())
            .map(Field::name)
            .toList());
  }

  private List<Field> matching(List<Name> qualifier, Name name) {
    List<Field> found = index(fieldsOf(qualifier)).matching(name);
    return found.isEmpty() && name.text().equals(NodeIds.NAME)
        ? context.nodeIds.of(qualifier.isEmpty() ? tables.values() : List.of(fieldsOf(qualifier)))
        : found;
  }

  private Expr wholeTable(Name name) {
    Scope owner = owner(List.of(name));
    Field field =
        owner.fieldsOf(List.of(name)).stream()
            .filter(Field::isWholeTable)
            .findAny()
            .orElseThrow(() -> Errors.unsupported(name.offset(), "a whole row as a value"));
    return use(owner, field, name.offset());
  }

  /// Whether a lone name is that of a table whose rows have fields, and of no column.
  boolean namesRow(Name name) {
    boolean isTable = false;
    for (Scope scope = this; scope != null; scope = scope.parent) {
      isTable |= scope.tables.containsKey(name.text());
    }
    return isTable
        && chain().stream().noneMatch(scope -> scope.hasOwnColumn(name))
        && !isSingleValue(List.of(name));
  }

  /// Whether the table is a function's one column.
  boolean isSingleValue(List<Name> table) {
    return owner(table).fieldsOf(table).stream().anyMatch(Field::isWholeTable);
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

  private FieldIndex index(List<Field> visible) {
    return indexes.computeIfAbsent(visible, _ -> new FieldIndex(context, visible));
  }

  private List<Field> fieldsOf(List<Name> qualifier) {
    return qualifier.isEmpty() ? fields : tables.getOrDefault(Name.join(qualifier), List.of());
  }

  private Scope owner(List<Name> qualifier) {
    String table = Name.join(qualifier);
    for (Scope scope = this; scope != null; scope = scope.parent) {
      if (Rows.AMBIGUOUS.equals(scope.tables.get(table))) {
        throw Errors.at(
            qualifier.getFirst().offset(),
            SqlState.AMBIGUOUS_ALIAS,
            "table reference \"%s\" is ambiguous",
            table);
      }
      if (scope.tables.containsKey(table)) {
        return scope;
      }
    }
    throw Spelling.suggest(
        Errors.at(
            qualifier.getFirst().offset(),
            SqlState.UNDEFINED_TABLE,
            "missing FROM-clause entry for table \"%s\"",
            table),
        table,
        chain().stream().flatMap(scope -> scope.tables.keySet().stream()).toList());
  }

  private Expr value(Scope owner, Field field, int offset) {
    Expr constant = owner.constants == null ? null : owner.constants.get(field.column());
    return constant == null ? use(owner, field, offset) : constant;
  }

  private Expr.ColumnRef use(Scope owner, Field field, int offset) {
    for (Scope scope = this; scope != null && scope != owner; scope = scope.parent) {
      scope.outerUseCount++;
    }
    context.written.requireReadable(field.column(), offset);
    context.usedColumns.add(field.column());
    Expr.ColumnRef ref = field.column().ref();
    // An aggregate over parameters alone still belongs to the query in which it stands.
    if (owner.constants == null) {
      owner.uses.add(new Use(ref, field, offset));
    }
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
