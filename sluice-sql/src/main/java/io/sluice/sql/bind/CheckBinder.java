package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowChecks;
import io.sluice.plan.catalog.Check;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.SequenceCalls;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Constraint;
import io.sluice.sql.syntax.Excerpt;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/// Binds the conditions of `CHECK` constraints, when they are defined and when rows are written.
final class CheckBinder {
  private static final Pattern STARTS_WORD = Pattern.compile("^[\\w$&'\"\\P{ASCII}]");
  private static final Pattern ENDS_WORD = Pattern.compile("[\\w$&'\"\\P{ASCII}]\\z");

  private final Context context;

  CheckBinder(Context context) {
    this.context = context;
  }

  /// The check has no name yet.
  Check define(Constraint.Check written, TableDefinition table) {
    Rows row = row(table);
    Scope scope = Scope.empty(context).with(row);
    var _ = context.views.takeCalls();
    var _ = condition(written.condition(), scope);
    Excerpt text = written.text();
    Map<Integer, Integer> ordinalAt = new TreeMap<>();
    for (Scope.Use use : scope.uses()) {
      int ordinal = row.columns().indexOf(use.field().column());
      if (ordinal < 0) {
        throw Errors.at(
            use.offset(),
            SqlState.INVALID_COLUMN_REFERENCE,
            "system column \"%s\" reference in check constraint is invalid",
            use.field().name());
      }
      if (!names(text, use)) {
        throw Errors.unsupported(use.offset(), "a whole row in a check constraint");
      }
      ordinalAt.put(use.offset(), ordinal);
    }
    List<String> fragments = new ArrayList<>();
    int from = text.offset();
    for (int start : ordinalAt.keySet()) {
      fragments.add(ENDS_WORD.matcher(after(text, from, start)).replaceFirst("$0 "));
      from = requireNonNull(text.nameEnds().get(start));
    }
    fragments.add(after(text, from, text.end()));
    return new Check("", fragments, List.copyOf(ordinalAt.values()), context.views.takeCalls());
  }

  /// Gives each insert of the plan the checks of its table.
  Plan enforcedIn(Plan plan) {
    return Plans.preorder(plan).stream().anyMatch(CheckBinder::hasChecks) ? withRules(plan) : plan;
  }

  /// @param message with `%1$s` for the table's name and `%2$s` for the check's
  RowChecks rules(TableDefinition table, List<Check> checks, String message, int offset) {
    Rows row = row(table);
    List<RowChecks.Rule> rules = new ArrayList<>();
    for (Check check : checks.stream().sorted(Comparator.comparing(Check::name)).toList()) {
      Expression stored =
          new Expression.Stored(
              Parser.expression(check.condition(table.columnNames()), offset), check.sources());
      rules.add(
          new RowChecks.Rule(
              new Expr.Not(condition(stored, Scope.empty(context).with(row))),
              message.formatted(table.name(), check.name())));
    }
    return new RowChecks(row.columns(), rules);
  }

  /// For a new row.
  RowChecks rules(TableDefinition table) {
    return rules(
        table,
        table.checks(),
        "new row for relation \"%1$s\" violates check constraint \"%2$s\"",
        0);
  }

  private static boolean hasChecks(Plan node) {
    return node instanceof Plan.Insert insert && !insert.table().checks().isEmpty();
  }

  private Plan withRules(Plan plan) {
    Plan node = Plans.mapInputs(plan, this::withRules);
    return node instanceof Plan.Insert insert && hasChecks(insert)
        ? insert.with(rules(insert.table()))
        : node;
  }

  private Rows row(TableDefinition table) {
    return Relations.qualified(
        new Relations(context).scan(table, table.name()),
        table.fullName(),
        List.of(new Name(table.name(), true, 0)));
  }

  private Expr condition(Expression written, Scope scope) {
    Expr condition =
        context.inliner.inline(
            context.apart(
                () ->
                    new ExpressionBinder(context, scope, Clause.CHECK)
                        .condition(written, "CHECK")));
    if (Exprs.anyMatch(
        condition,
        part ->
            part instanceof Expr.Subquery
                || SequenceCalls.isCall(part)
                || Intrinsics.isSupplied(part))) {
      throw Errors.unsupported(
              written.offset(), "reading a table, a sequence or the catalog in a check constraint")
          .hint("A condition can depend only on its row.");
    }
    return condition;
  }

  /// Whether the text has the column's own name where it is used.
  private static boolean names(Excerpt text, Scope.Use use) {
    Integer end = text.nameEnds().get(use.offset());
    return end != null
        && Parser.expression(text.between(use.offset(), end), use.offset())
            instanceof Expression.Reference(List<Name> parts)
        && parts.getLast().text().equals(use.field().name());
  }

  /// The text from the end of a name, which may lose its quotes and must not run into a word.
  private static String after(Excerpt text, int from, int to) {
    String fragment = text.between(from, to);
    return from == text.offset() ? fragment : STARTS_WORD.matcher(fragment).replaceFirst(" $0");
  }
}
