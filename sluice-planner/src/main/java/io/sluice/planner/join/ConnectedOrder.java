package io.sluice.planner.join;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Lines up an inner join of more relations than a [JoinGraph] holds so that each is linked to
/// those before it. However that chain is then cut, no piece needs a cross product.
final class ConnectedOrder {
  private final List<Plan> relations = new ArrayList<>();
  private final List<Expr> terms = new ArrayList<>();

  private ConnectedOrder() {}

  static Plan apply(Plan tree) {
    ConnectedOrder order = new ConnectedOrder();
    order.collect(tree);
    return order.relations.size() > Long.SIZE ? order.chain() : tree;
  }

  private void collect(Plan node) {
    if (node instanceof Plan.Join join
        && join.kind() == JoinKind.INNER
        && JoinGraph.isReorderable(join)) {
      join.inputs().forEach(this::collect);
      terms.addAll(Exprs.conjuncts(join.residual()));
    } else {
      relations.add(node);
    }
  }

  private Plan chain() {
    Plan chain = relations.removeFirst();
    Set<Column> joined = new HashSet<>(chain.output());
    while (!relations.isEmpty()) {
      Set<Column> linked = new HashSet<>();
      for (Expr term : terms) {
        Set<Column> read = Exprs.columns(term);
        linked.addAll(Collections.disjoint(read, joined) ? Set.of() : read);
      }
      Plan next =
          relations.remove(
              IntStream.range(0, relations.size())
                  .filter(i -> relations.get(i).output().stream().anyMatch(linked::contains))
                  .findFirst()
                  .orElse(0));
      joined.addAll(next.output());
      Predicate<Expr> isDue = term -> joined.containsAll(Exprs.columns(term));
      chain =
          Nodes.join(JoinKind.INNER, chain, next, Exprs.and(terms.stream().filter(isDue).toList()));
      terms.removeIf(isDue);
    }
    return chain;
  }
}
