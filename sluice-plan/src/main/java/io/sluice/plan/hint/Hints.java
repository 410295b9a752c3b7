package io.sluice.plan.hint;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// One statement's hints, and which of them the planner has obeyed. Hints that contradict each
/// other outright never get here.
public final class Hints {
  private final List<Hint> all = new ArrayList<>();
  private final Aliases aliases = new Aliases();
  private final Set<Hint.Source> used = new HashSet<>();
  private final Map<Hint.Source, String> refusals = new HashMap<>();
  private final List<String> dropped = new ArrayList<>();
  private final List<Plan.Join> writtenJoins = new ArrayList<>();

  public void add(Hint hint) {
    all.add(hint);
  }

  /// Records a hint that could not be read or bound.
  public void drop(String text, String reason) {
    dropped.add(text + ": " + reason);
  }

  public void noteJoin(Plan.Join join) {
    writtenJoins.add(join);
  }

  /// Every explicit `JOIN` as it was bound, inner ones first, with or without hints.
  public List<Plan.Join> writtenJoins() {
    return Collections.unmodifiableList(writtenJoins);
  }

  public Aliases aliases() {
    return aliases;
  }

  public boolean isEmpty() {
    return all.isEmpty();
  }

  /// The aliases of the leaves below the node, streams or not. A subquery, view or CTE that a hint
  /// names counts as one wherever the node has all of it. Empty unless the statement has hints or
  /// is explained.
  public Set<Alias> tablesOf(Plan node) {
    return aliases.isEmpty() ? Set.of() : aliases.of(node);
  }

  /// Those of both inputs. Of a named subquery's last join, [#tablesOf] gives the subquery instead.
  public Set<Alias> tablesJoinedBy(Plan.Join join) {
    Set<Alias> tables = new LinkedHashSet<>(tablesOf(join.left()));
    tables.addAll(tablesOf(join.right()));
    return tables;
  }

  /// Whether the node has all of a subquery that a hint names, and nothing else.
  public boolean isOneSubquery(Plan node) {
    Set<Alias> tables = tablesOf(node);
    return tables.size() == 1 && aliases.isWhole(tables.iterator().next());
  }

  /// In the order in which they were written.
  public <H extends Hint> List<H> all(Class<H> kind) {
    return all.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /// The hints that name exactly these tables.
  public <H extends Hint> List<H> on(Set<Alias> tables, Class<H> kind) {
    return isEmpty()
        ? List.of()
        : all(kind).stream().filter(hint -> hint.tables().equals(tables)).toList();
  }

  /// The estimate for a join of the tables, as a hint corrects it.
  public double rows(Set<Alias> tables, double estimate) {
    for (Hint.Rows hint : on(tables, Hint.Rows.class)) {
      use(hint);
      return hint.correct(estimate);
    }
    return estimate;
  }

  /// A part of the plan has been copied under these new columns.
  public void copy(Map<Column, Column> copies) {
    aliases.copy(copies);
    for (Hint.Skew skew : all(Hint.Skew.class)) {
      if (skew.columns().stream().anyMatch(copies::containsKey)) {
        all.add(skew.renamed(copies));
      }
    }
  }

  /// Columns are replaced by others throughout the plan.
  public void rename(Map<Column, Column> names) {
    all.replaceAll(hint -> hint instanceof Hint.Skew skew ? skew.renamed(names) : hint);
  }

  /// The leaves of a CTE's definition take the place of one of its scans. They stay together if a
  /// hint names the scan, or if their own hints could not otherwise tell them from another copy.
  public void inline(Plan.CteScan scan, List<Plan> leaves, boolean hasCopies) {
    Set<Alias> named = new HashSet<>();
    all.forEach(hint -> named.addAll(hint.tables()));
    boolean isHinted =
        hasCopies
            && leaves.stream().anyMatch(leaf -> !Collections.disjoint(named, aliases.ofLeaf(leaf)));
    aliases.inline(scan, leaves, alias -> isHinted || named.contains(alias));
  }

  /// Takes note of the tables that rewrites have left. A subquery among them is no longer merged.
  public void settle(Plan root) {
    if (!isEmpty()) {
      Set<Alias> left = aliases.retain(root);
      all(Hint.NoMerge.class).stream()
          .filter(hint -> left.contains(hint.subquery()))
          .forEach(this::use);
    }
  }

  /// Says that the plan obeys the hint.
  public void use(Hint hint) {
    used.add(hint.source());
  }

  /// Says why the hint cannot be obeyed, which is reported unless it is used elsewhere.
  ///
  /// @param reason in lower case, as in "a full join cannot broadcast"
  public void refuse(Hint hint, String reason) {
    refusals.putIfAbsent(hint.source(), reason);
  }

  /// Each hint that has had no effect, as its text, a colon and the reason.
  public List<String> unused() {
    Set<String> unused = new LinkedHashSet<>(dropped);
    for (Hint hint : all) {
      if (!used.contains(hint.source())) {
        unused.add(hint.source().text() + ": " + refusals.getOrDefault(hint.source(), why(hint)));
      }
    }
    return List.copyOf(unused);
  }

  private static String why(Hint hint) {
    return switch (hint) {
      case Hint.Leading _ -> "these tables cannot be joined in this order";
      case Hint.Method _ -> "no join in the plan has exactly these tables";
      case Hint.Rows _ -> "no part of the plan has exactly these tables";
      case Hint.Move _ -> "no input of a join between nodes has exactly these tables";
      case Hint.Skew _ -> "these tables are not redistributed on these columns for a join";
      case Hint.NoMerge _ -> "the plan does not read this subquery";
    };
  }
}
