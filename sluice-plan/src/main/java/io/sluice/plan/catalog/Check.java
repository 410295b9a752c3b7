package io.sluice.plan.catalog;

import io.sluice.plan.Quoting;
import java.util.List;
import java.util.function.UnaryOperator;

/// A `CHECK` constraint. Its condition is bound at each use, and is kept without the names of its
/// columns, so that they can change.
///
/// @param fragments the condition's text before, between and after those names
/// @param ordinals the column that each name stands for
/// @param sources the user functions that it calls
public record Check(
    String name,
    List<String> fragments,
    List<Integer> ordinals,
    List<ViewDefinition.Source> sources) {
  public Check {
    fragments = List.copyOf(fragments);
    ordinals = List.copyOf(ordinals);
    sources = List.copyOf(sources);
  }

  public String condition(List<String> columnNames) {
    StringBuilder text = new StringBuilder(fragments.getFirst());
    for (int i = 0; i < ordinals.size(); i++) {
      text.append(Quoting.name(columnNames.get(ordinals.get(i)))).append(fragments.get(i + 1));
    }
    return text.toString();
  }

  public Check withName(String other) {
    return new Check(other, fragments, ordinals, sources);
  }

  /// For a table whose columns have moved.
  public Check mapOrdinals(UnaryOperator<Integer> newOrdinal) {
    return new Check(name, fragments, ordinals.stream().map(newOrdinal).toList(), sources);
  }

  public Check mapSources(UnaryOperator<ViewDefinition.Source> mapper) {
    return new Check(name, fragments, ordinals, sources.stream().map(mapper).toList());
  }
}
