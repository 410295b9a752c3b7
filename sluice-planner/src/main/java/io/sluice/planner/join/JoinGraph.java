package io.sluice.planner.join;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.scalar.BooleanLogic;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A tree of joins taken apart into the relations that it joins and the conditions between them. A
/// set of relations is a bit mask.
final class JoinGraph {
  /// An input of the tree. Unless its kind is INNER it is *attached*: the right input of a left,
  /// semi or anti join, which can join any set that has the relations that it requires.
  record Relation(
      Plan plan, JoinKind kind, List<Plan.JoinKey> keys, Expr condition, long requires) {
    boolean isAttached() {
      return kind != JoinKind.INNER;
    }
  }

  /// A conjunct that filters the first set that has all its relations.
  record Conjunct(Expr predicate, long relations) {}

  final List<Relation> relations = new ArrayList<>();
  final List<Conjunct> conjuncts = new ArrayList<>();

  /// Columns that are all equal, at most one from each relation. Any two of them make a key.
  final List<List<Column>> equalColumns = new ArrayList<>();

  private final Map<Column, Integer> owners = new HashMap<>();
  private final UnaryOperator<Plan> planInput;
  private int joinCount;

  JoinGraph(Plan tree, UnaryOperator<Plan> planInput) {
    this.planInput = planInput;
    List<Expr> terms = new ArrayList<>();
    collect(tree, terms);
    List<Set<Column>> classes = new ArrayList<>();
    for (Expr term : terms) {
      long needed = relationsOf(Exprs.columns(term));
      if (hasAttached(needed)) {
        conjuncts.add(new Conjunct(term, needed));
      } else if (Long.bitCount(needed) <= 1) {
        filterRelation(needed == 0 ? 0 : Long.numberOfTrailingZeros(needed), term);
      } else if (term
              instanceof Expr.Compare(var operator, Expr.ColumnRef(var a), Expr.ColumnRef(var b))
          && operator == Comparison.EQUAL) {
        unite(classes, a, b);
      } else {
        conjuncts.add(new Conjunct(term, needed));
      }
    }
    classes.forEach(this::addClass);
  }

  /// Whether the node is a join that may move, or a filter on one.
  static boolean isReorderable(Plan node) {
    return switch (node) {
      case Plan.Filter(var input, var predicate) ->
          isReorderable(input) && !Exprs.isVolatile(predicate);
      case Plan.Join join ->
          join.kind() != JoinKind.FULL
              && !join.kind().keepsLeftOrder()
              && !Exprs.isVolatile(join.residual());
      default -> false;
    };
  }

  int owner(Column column) {
    return requireNonNull(owners.get(column), column::toString);
  }

  /// The attached relation that is the whole set, or null.
  @Nullable Relation attached(long set) {
    Relation first = relations.get(Long.numberOfTrailingZeros(set));
    return Long.bitCount(set) == 1 && first.isAttached() ? first : null;
  }

  /// Whether a conjunct is due when the two sets are joined.
  boolean isDue(Conjunct conjunct, long a, long b) {
    long needed = conjunct.relations();
    return (needed & ~(a | b)) == 0
        && ((needed & ~a) != 0 || attached(a) != null)
        && ((needed & ~b) != 0 || attached(b) != null);
  }

  private long collect(Plan node, List<Expr> terms) {
    if (!isReorderable(node) || joinCount == Long.SIZE - 1) {
      return add(new Relation(planInput.apply(node), JoinKind.INNER, List.of(), Expr.TRUE, 0));
    }
    if (node instanceof Plan.Filter(var input, var predicate)) {
      long set = collect(input, terms);
      terms.addAll(Exprs.conjuncts(predicate));
      return set;
    }
    Plan.Join join = (Plan.Join) node;
    joinCount++;
    long left = collect(join.left(), terms);
    if (join.kind() == JoinKind.INNER) {
      long right = collect(join.right(), terms);
      terms.addAll(Exprs.conjuncts(join.residual()));
      return left | right;
    }
    long read = relationsOf(Nodes.reads(join));
    return left
        | add(
            new Relation(
                planInput.apply(join.right()),
                join.kind(),
                join.keys(),
                join.residual(),
                read == 0 ? left : read));
  }

  private long add(Relation relation) {
    relation.plan().output().forEach(column -> owners.put(column, relations.size()));
    relations.add(relation);
    return 1L << relations.size() - 1;
  }

  /// Ignores the columns of relations that are yet to be added.
  long relationsOf(Collection<Column> columns) {
    long set = 0;
    for (Column column : columns) {
      if (owners.containsKey(column)) {
        set |= 1L << owner(column);
      }
    }
    return set;
  }

  private boolean hasAttached(long set) {
    for (long rest = set; rest != 0; rest &= rest - 1) {
      if (attached(Long.lowestOneBit(rest)) != null) {
        return true;
      }
    }
    return false;
  }

  private static void unite(List<Set<Column>> classes, Column a, Column b) {
    Set<Column> united = new LinkedHashSet<>();
    for (Iterator<Set<Column>> each = classes.iterator(); each.hasNext(); ) {
      Set<Column> known = each.next();
      if (known.contains(a) || known.contains(b)) {
        united.addAll(known);
        each.remove();
      }
    }
    united.add(a);
    united.add(b);
    classes.add(united);
  }

  private void addClass(Set<Column> columns) {
    Map<Integer, Column> byRelation = new LinkedHashMap<>();
    for (Column column : columns) {
      Column sibling = byRelation.putIfAbsent(owner(column), column);
      if (sibling != null) {
        filterRelation(
            owner(column), new Expr.Compare(Comparison.EQUAL, sibling.ref(), column.ref()));
      }
    }
    equalColumns.add(List.copyOf(byRelation.values()));
  }

  private void filterRelation(int index, Expr term) {
    Plan plan = relations.get(index).plan();
    Plan filtered =
        plan instanceof Plan.Filter(var input, var predicate)
            ? new Plan.Filter(input, BooleanLogic.and(List.of(predicate, term)))
            : new Plan.Filter(plan, term);
    relations.set(index, new Relation(filtered, JoinKind.INNER, List.of(), Expr.TRUE, 0));
  }
}
