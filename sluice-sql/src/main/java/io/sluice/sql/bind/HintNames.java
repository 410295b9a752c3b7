package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.hint.Alias;
import io.sluice.plan.hint.Aliases;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Resolves the names in hints against a statement's finished plan, and tells [Aliases] what they
/// stand for.
final class HintNames {
  private final Aliases aliases;

  /// Without those of queries that were bound and then thrown away. Inner ones come first.
  private final List<QueryBlocks.Item> items = new ArrayList<>();

  private final Map<String, List<QueryBlocks.Item>> byName = new HashMap<>();
  private final Map<QueryBlocks.Block, QueryBlocks.Item> ofBlock = new HashMap<>();
  private final Set<Alias> leaves = new HashSet<>();

  HintNames(QueryBlocks blocks, Plan statement, Aliases aliases) {
    this.aliases = aliases;
    Set<Column> read = new HashSet<>();
    BoundPlans.leaves(statement, true).forEach(leaf -> read.addAll(leaf.output()));
    for (QueryBlocks.Item item : blocks.items) {
      Plan first = item.rows().plan();
      while (!first.inputs().isEmpty()) {
        first = first.inputs().getFirst();
      }
      if (read.containsAll(first.output())) {
        add(item);
      }
    }
  }

  /// Null if the block is no part of the plan.
  QueryBlocks.@Nullable Item self(QueryBlocks.Block block) {
    return ofBlock.get(block);
  }

  /// Makes a block an item of the block around it.
  void nameBlock(QueryBlocks.Item self, String name) {
    QueryBlocks.Item named =
        new QueryBlocks.Item(
            requireNonNull(self.block().parent),
            new Alias(self.alias().id(), name),
            self.rows(),
            true);
    ofBlock.put(self.block(), named);
    index(named);
  }

  QueryBlocks.Item find(QueryBlocks.Block from, Expression written) {
    if (!(written instanceof Expression.Reference(List<Name> parts))) {
      throw HintBinder.refusal("the name of a table is expected");
    }
    String name = parts.getLast().text();
    List<QueryBlocks.Item> found = QueryBlocks.nearest(from, byName.getOrDefault(name, List.of()));
    if (found.isEmpty()) {
      throw HintBinder.refusal(missing(name));
    }
    if (found.size() > 1) {
      throw HintBinder.refusal("\"" + name + "\" is ambiguous; give it an alias");
    }
    return found.getFirst();
  }

  boolean isTable(QueryBlocks.Item item) {
    return leaves.contains(item.alias()) && item.rows().plan() instanceof Plan.Scan;
  }

  /// From now on, each of these that is more than a leaf counts as one table.
  void keepWhole(Set<Alias> named) {
    for (QueryBlocks.Item listed : items) {
      QueryBlocks.Item item = listed.isBlock() ? requireNonNull(self(listed.block())) : listed;
      if (named.contains(item.alias()) && !leaves.contains(item.alias())) {
        aliases.nameWhole(BoundPlans.leaves(item.rows().plan(), false), item.alias());
      }
    }
  }

  private void add(QueryBlocks.Item item) {
    items.add(item);
    if (item.isBlock()) {
      ofBlock.put(item.block(), item);
      return;
    }
    index(item);
    Plan plan = item.rows().plan();
    while (plan instanceof Plan.Unary unary) {
      plan = unary.input();
    }
    if (plan instanceof Plan.Leaf
        && !plan.output().isEmpty()
        && !aliases.isNamed(plan.output().getFirst())) {
      aliases.nameLeaf(plan, item.alias());
      leaves.add(item.alias());
    }
  }

  private void index(QueryBlocks.Item item) {
    byName.computeIfAbsent(item.alias().name(), _ -> new ArrayList<>()).add(item);
  }

  private String missing(String name) {
    for (QueryBlocks.Item item : items) {
      if (isTable(item) && ((Plan.Scan) item.rows().plan()).relation().name().equals(name)) {
        return "\"%s\" goes by its alias \"%s\"".formatted(name, item.alias().name());
      }
    }
    return "the statement has no table \"" + name + "\"";
  }
}
