package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.ShardMap;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.IndexLookup;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionCatalog;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// Finds the data nodes that can have rows for each scan of a hashed table, and those that can get
/// rows from each insert into one. The same knowledge tells which keys a scan can look up.
///
/// What is known of an operator's rows flows up the plan. What a row must meet to matter flows
/// down, from filters and across the keys of joins.
final class NodePruning {
  /// Longer lists of values reach every node, unless they repeat one key.
  private static final int MAX_LISTED_ROWS = 256;

  private final int maxListedRows;
  private final IdentityHashMap<Plan, IndexLookup> lookups = new IdentityHashMap<>();
  private final KeyConditions conditions;
  private final ShardMap shards;
  private final IdentityHashMap<Plan, KeyValues> known = new IdentityHashMap<>();
  private final Map<Integer, KeyValues> knownOfCtes = new HashMap<>();
  private final IdentityHashMap<Plan, BitSet> pruned = new IdentityHashMap<>();

  NodePruning(Plan optimized, FunctionCatalog functions, ShardMap shards) {
    conditions = new KeyConditions(functions);
    this.shards = shards;
    List<Plan> nodes = Plans.preorder(optimized);
    boolean hasIndex = nodes.stream().anyMatch(IndexChoice::hasIndex);
    maxListedRows = hasIndex ? IndexLookup.MAX_KEYS : MAX_LISTED_ROWS;
    if (hasIndex || nodes.stream().anyMatch(node -> !hashKey(node).isEmpty())) {
      learn(optimized);
      prune(optimized, KeyValues.ANY);
    }
  }

  /// For a scan or an insert; empty if that is all the nodes.
  Optional<BitSet> nodesOf(Plan node) {
    return Optional.ofNullable(pruned.get(node));
  }

  /// For the scans of a plan that was made from the optimized one, by their indexes in
  /// [Plans#preorder].
  Map<Integer, IndexLookup> lookupsIn(Plan plan) {
    Map<Integer, IndexLookup> found = new HashMap<>();
    List<Plan> operators = lookups.isEmpty() ? List.of() : Plans.preorder(plan);
    for (int i = 0; i < operators.size(); i++) {
      IndexLookup lookup = lookups.get(operators.get(i));
      if (lookup != null) {
        found.put(i, lookup);
      }
    }
    return found;
  }

  private KeyValues learn(Plan node) {
    List<KeyValues> inputs = new ArrayList<>();
    for (Plan input : node.inputs()) {
      inputs.add(learn(input));
      if (node instanceof Plan.With with) {
        knownOfCtes.putIfAbsent(with.cteId(), inputs.getFirst());
      }
    }
    KeyValues values =
        switch (node) {
          case Plan.Values listed -> ofValues(listed);
          case Plan.CteScan scan ->
              requireNonNull(knownOfCtes.get(scan.cteId())).renamed(scan.sources(), scan.output());
          case Plan.Leaf _, Plan.Recursive _ -> KeyValues.ANY;
          case Plan.Filter filter -> inputs.getFirst().and(conditions.of(filter.predicate()));
          case Plan.Project project -> ofProjection(project, inputs.getFirst());
          case Plan.Join join -> ofJoin(join, inputs.getFirst(), inputs.getLast());
          case Plan.UnionAll union ->
              KeyValues.anyOf(
                  IntStream.range(0, inputs.size())
                      .mapToObj(i -> inputs.get(i).renamed(union.sources().get(i), union.output()))
                      .toList());
          case Plan.With _ -> inputs.getLast();
          case Plan.Aggregate aggregate -> inputs.getFirst().restrictedTo(aggregate.keys());
          case Plan.Unary _ -> inputs.getFirst();
        };
    known.put(node, values);
    return values;
  }

  private KeyValues ofValues(Plan.Values values) {
    if (values.rows().size() > maxListedRows) {
      return KeyValues.ANY;
    }
    List<KeyValues> columns = new ArrayList<>();
    for (Column column : values.output()) {
      int index = columns.size();
      columns.add(ofConstants(column, values.rows().stream().map(row -> row.get(index)).toList()));
    }
    return KeyValues.allOf(columns);
  }

  private static KeyValues ofConstants(Column column, List<Expr> values) {
    return values.stream().allMatch(Expr.Literal.class::isInstance)
        ? KeyValues.of(column, values.stream().map(Expr.Literal.class::cast).toList())
        : KeyValues.ANY;
  }

  private static KeyValues ofProjection(Plan.Project project, KeyValues input) {
    List<KeyValues> columns = new ArrayList<>();
    for (Plan.Assignment each : project.assignments()) {
      columns.add(
          KeyConditions.hashedAs(each.value())
              .map(source -> input.renamed(List.of(source), List.of(each.column())))
              .orElseGet(() -> ofConstants(each.column(), List.of(each.value()))));
    }
    return KeyValues.allOf(columns);
  }

  private static KeyValues ofJoin(Plan.Join join, KeyValues left, KeyValues right) {
    return switch (join.kind()) {
      case INNER, SEMI, RIGHT_SEMI -> matched(join, left.and(right));
      case LEFT, SINGLE -> left.and(right.orNull());
      case RIGHT -> left.orNull().and(right);
      case FULL -> left.and(right).orNull();
      case ANTI, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI -> left;
      case RIGHT_ANTI -> right;
    };
  }

  /// Adds what follows in a pair of rows whose keys are equal.
  private static KeyValues matched(Plan.Join join, KeyValues values) {
    List<Column> lefts = join.keys().stream().map(Plan.JoinKey::left).toList();
    List<Column> rights = join.keys().stream().map(Plan.JoinKey::right).toList();
    return values.and(values.renamed(lefts, rights)).and(values.renamed(rights, lefts));
  }

  /// @param wanted what a row of the node must meet to have an effect on the statement
  private void prune(Plan node, KeyValues wanted) {
    switch (node) {
      case Plan.Scan scan -> confine(scan, wanted, Expr.TRUE);
      case Plan.Filter(Plan.Scan scan, var predicate) ->
          confine(scan, wanted.and(knownOf(node)), predicate);
      case Plan.Filter filter -> prune(filter.input(), wanted.and(knownOf(filter)));
      case Plan.Project project -> prune(project.input(), wantedBelow(project, wanted));
      case Plan.Join join -> pruneSides(join, wanted);
      case Plan.Aggregate aggregate ->
          prune(aggregate.input(), wanted.restrictedTo(aggregate.keys()));
      case Plan.Window window -> prune(window.input(), wanted.restrictedTo(window.partition()));
      case Plan.Sort sort when sort.limit() == Plan.UNLIMITED -> prune(sort.input(), wanted);
      case Plan.Expand expand -> prune(expand.input(), wanted);
      case Plan.UnionAll(var inputs, var sources, var output) -> {
        for (int i = 0; i < inputs.size(); i++) {
          prune(inputs.get(i), wanted.renamed(output, sources.get(i)));
        }
      }
      case Plan.With with -> {
        prune(with.definition(), KeyValues.ANY);
        prune(with.body(), wanted);
      }
      case Plan.Insert insert -> {
        confine(insert, knownOf(insert), Expr.TRUE);
        prune(insert.input(), KeyValues.ANY);
      }
      default -> node.inputs().forEach(input -> prune(input, KeyValues.ANY));
    }
  }

  private static KeyValues wantedBelow(Plan.Project project, KeyValues wanted) {
    List<Column> above = new ArrayList<>();
    List<Column> below = new ArrayList<>();
    for (Plan.Assignment each : project.assignments()) {
      if (wanted.hashes().containsKey(each.column())) {
        KeyConditions.hashedAs(each.value())
            .ifPresent(
                source -> {
                  above.add(each.column());
                  below.add(source);
                });
      }
    }
    return wanted.renamed(above, below);
  }

  /// A side whose unmatched rows are put out loses only rows that are not wanted themselves. The
  /// other side loses those that can match nothing.
  private void pruneSides(Plan.Join join, KeyValues wanted) {
    KeyValues matching = matched(join, knownOf(join.left()).and(knownOf(join.right())));
    KeyValues left;
    KeyValues right;
    switch (join.kind()) {
      case INNER, SEMI, RIGHT_SEMI -> {
        left = matched(join, wanted).and(matching);
        right = left;
      }
      case LEFT, SINGLE, ANTI, MARK -> {
        left = wanted;
        right = matching;
      }
      case RIGHT, RIGHT_ANTI -> {
        left = matching;
        right = wanted;
      }
      case NULL_AWARE_MARK, NULL_AWARE_ANTI -> {
        left = wanted;
        right = KeyValues.ANY;
      }
      default -> {
        left = KeyValues.ANY;
        right = KeyValues.ANY;
      }
    }
    prune(join.left(), left.isAny() ? left : left.restrictedTo(join.left().output()));
    prune(join.right(), right.isAny() ? right : right.restrictedTo(join.right().output()));
  }

  /// @param predicate may list whole keys, which reach fewer nodes than all pairings of their parts
  private void confine(Plan node, KeyValues values, Expr predicate) {
    if (node instanceof Plan.Scan scan) {
      IndexChoice.of(scan, values).ifPresent(lookup -> lookups.put(scan, lookup));
    }
    List<Column> key = hashKey(node);
    if (key.isEmpty()) {
      return;
    }
    BitSet owners = values.owners(key, shards);
    for (Expr term : key.size() > 1 ? Exprs.conjuncts(predicate) : List.<Expr>of()) {
      if (term instanceof Expr.Or(var alternatives) && owners.cardinality() > 1) {
        BitSet listed = new BitSet();
        for (int i = 0; i < alternatives.size() && !listed.equals(owners); i++) {
          listed.or(conditions.of(alternatives.get(i)).and(values).owners(key, shards));
          listed.and(owners);
        }
        owners = listed;
      }
    }
    if (owners.cardinality() < shards.nodeCount()) {
      pruned.put(node, owners);
    }
  }

  private KeyValues knownOf(Plan node) {
    return requireNonNull(known.get(node));
  }

  /// Empty unless the node reads or writes all the hash columns of a table.
  private List<Column> hashKey(Plan node) {
    if (shards.nodeCount() == 1) {
      return List.of();
    }
    if (node instanceof Plan.Insert insert
        && insert.table().distribution() instanceof Distribution.Hash(var key)) {
      return key.stream().map(insert.columns()::get).toList();
    }
    if (node instanceof Plan.Scan(TableDefinition table, _, var output, var ordinals)
        && table.distribution() instanceof Distribution.Hash(var key)
        && ordinals.containsAll(key)) {
      return key.stream().map(ordinals::indexOf).map(output::get).toList();
    }
    return List.of();
  }
}
