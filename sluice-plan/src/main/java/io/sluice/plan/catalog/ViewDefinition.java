package io.sluice.plan.catalog;

import java.util.List;
import java.util.function.UnaryOperator;

/// A view. Its query is bound afresh at each use, but the names in it keep the meaning that they
/// had when it was defined.
///
/// @param columns one for each output of the query
/// @param outputNames the query's own names for them
/// @param sources one for each name of a table, view or user function in the query
public record ViewDefinition(
    String schema,
    String name,
    List<ColumnDefinition> columns,
    String query,
    List<String> outputNames,
    List<Source> sources)
    implements Definition {
  /// A relation that it reads, or a function that it calls. Statements that rename keep `current`
  /// up to date.
  ///
  /// @param written its name in the query
  /// @param columns those that it had when the view was defined
  public record Source(
      List<String> written,
      RelationName original,
      RelationName current,
      List<SourceColumn> columns) {
    public Source {
      written = List.copyOf(written);
      columns = List.copyOf(columns);
    }

    public Source at(RelationName other) {
      return new Source(written, original, other, columns);
    }

    public Source withColumnRenamed(String from, String to) {
      return new Source(
          written,
          original,
          current,
          columns.stream()
              .map(
                  c ->
                      c.current().equals(from) ? new SourceColumn(c.original(), to, c.isUsed()) : c)
              .toList());
    }
  }

  /// One that is not used may be gone.
  public record SourceColumn(String original, String current, boolean isUsed) {}

  public ViewDefinition {
    columns = List.copyOf(columns);
    outputNames = List.copyOf(outputNames);
    sources = List.copyOf(sources);
  }

  @Override
  public String kind() {
    return "view";
  }

  @Override
  public ViewDefinition withName(RelationName other) {
    return new ViewDefinition(other.schema(), other.name(), columns, query, outputNames, sources);
  }

  @Override
  public ViewDefinition withColumns(List<ColumnDefinition> others) {
    return new ViewDefinition(schema, name, others, query, outputNames, sources);
  }

  @Override
  public ViewDefinition mapSources(UnaryOperator<Source> mapper) {
    return new ViewDefinition(
        schema, name, columns, query, outputNames, sources.stream().map(mapper).toList());
  }
}
