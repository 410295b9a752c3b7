package io.sluice.planner.scalar;

import io.sluice.data.error.SluiceException;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Placeholders;
import io.sluice.plan.function.Volatility;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.List;

/// Folds constants, and brings expressions into the forms that other passes and the executor's
/// scans look for: negations at the leaves, and bare columns to the left of literals.
public final class Simplifier {
  private final FunctionCatalog functions;

  public Simplifier(FunctionCatalog functions) {
    this.functions = functions;
  }

  public Plan simplifyAll(Plan plan) {
    return Subqueries.rewriteUp(
        plan,
        node ->
            Nodes.mapExprs(
                node,
                node instanceof Plan.Filter || node instanceof Plan.Join
                    ? this::predicate
                    : this::value));
  }

  /// Simplifies a condition of which it only matters whether it is true.
  public Expr predicate(Expr condition) {
    Expr plain = BooleanLogic.withNullAsFalse(value(condition));
    return Exprs.and(Nodes.map(Exprs.conjuncts(plain), this::withoutFailingDefault));
  }

  /// `coalesce(x, 0) > 0` is true where `x > 0` is, which shows that it rejects NULL.
  private Expr withoutFailingDefault(Expr term) {
    return term
                instanceof
                Expr.Compare(var operator, Expr.Coalesce(var arguments), Expr.Literal bound)
            && operator != Comparison.DISTINCT
            && arguments.size() == 2
            && fold(new Expr.Compare(operator, arguments.getLast(), bound)).equals(Expr.FALSE)
        ? simplifyComparison(new Expr.Compare(operator, arguments.getFirst(), bound))
        : term;
  }

  public Expr value(Expr original) {
    Expr expr = Exprs.mapChildren(original, this::value);
    // As in PostgreSQL, the other operands are then never computed, and so cannot fail.
    if (Strictness.decidingOperands(expr).stream().anyMatch(Simplifier::isNull)) {
      return new Expr.Literal(expr.type(), null);
    }
    return switch (expr) {
      case Expr.ColumnRef _, Expr.Literal _, Expr.Subquery _ -> expr;
      case Expr.And(var terms) -> BooleanLogic.and(terms);
      case Expr.Or(var terms) -> Disjunctions.simplify(terms);
      case Expr.Not(var input) -> BooleanLogic.not(input);
      case Expr.IsNull(var input) ->
          input instanceof Expr.Literal literal ? BooleanLogic.of(literal.value() == null) : expr;
      case Expr.Case choice -> simplifyCase(choice);
      case Expr.Coalesce coalesce -> simplifyCoalesce(coalesce);
      case Expr.Compare compare -> simplifyComparison(compare);
      case Expr.InList(var value, var candidates) ->
          candidates.size() == 1
              ? simplifyComparison(new Expr.Compare(Comparison.EQUAL, value, candidates.getFirst()))
              : fold(new Expr.InList(UnwrapCasts.withoutWidening(value), candidates));
      case Expr.Cast cast -> cast.input().type().equals(cast.type()) ? cast.input() : fold(cast);
      case Expr.Call call -> call.volatility() == Volatility.VOLATILE ? call : fold(call);
    };
  }

  private Expr fold(Expr expr) {
    for (Expr child : Exprs.children(expr)) {
      if (!(child instanceof Expr.Literal)) {
        return expr;
      }
    }
    try {
      return functions
          .evaluate(expr)
          .<Expr>map(result -> new Expr.Literal(expr.type(), result.value()))
          .orElse(expr);
    } catch (SluiceException _) {
      // The error belongs to the rows that reach the expression, and there may be none.
      return expr;
    }
  }

  private Expr simplifyComparison(Expr.Compare compare) {
    Comparison operator = compare.operator();
    Expr left = compare.left();
    if (left instanceof Expr.Literal) {
      return compare.right() instanceof Expr.Literal
          ? fold(compare)
          : simplifyComparison(new Expr.Compare(operator.mirrored(), compare.right(), left));
    }
    if (isNull(compare.right())) {
      return switch (operator) {
        case NOT_DISTINCT -> new Expr.IsNull(left);
        case DISTINCT -> new Expr.Not(new Expr.IsNull(left));
        default -> BooleanLogic.NULL;
      };
    }
    if (compare.right() instanceof Expr.Literal(_, Boolean wanted)
        && (operator == Comparison.EQUAL || operator == Comparison.NOT_EQUAL)) {
      return wanted == (operator == Comparison.EQUAL) ? left : BooleanLogic.not(left);
    }
    if (Placeholders.isPlaceholder(left) && !Placeholders.isOrWillBeLiteral(compare.right())) {
      return simplifyComparison(new Expr.Compare(operator.mirrored(), compare.right(), left));
    }
    return UnwrapCasts.apply(compare);
  }

  private static Expr simplifyCase(Expr.Case choice) {
    List<Expr.When> branches = new ArrayList<>();
    Expr otherwise = choice.otherwise();
    for (Expr.When when : choice.branches()) {
      if (when.condition().equals(Expr.TRUE)) {
        otherwise = when.result();
        break;
      }
      if (!(when.condition() instanceof Expr.Literal)) {
        branches.add(when);
      }
    }
    return branches.isEmpty() ? otherwise : new Expr.Case(branches, otherwise);
  }

  private static Expr simplifyCoalesce(Expr.Coalesce coalesce) {
    List<Expr> arguments = new ArrayList<>();
    for (Expr argument : coalesce.arguments()) {
      if (!isNull(argument)) {
        arguments.add(argument);
        if (argument instanceof Expr.Literal) {
          break;
        }
      }
    }
    return switch (arguments.size()) {
      case 0 -> coalesce.arguments().getFirst();
      case 1 -> arguments.getFirst();
      default -> new Expr.Coalesce(arguments);
    };
  }

  private static boolean isNull(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() == null;
  }
}
