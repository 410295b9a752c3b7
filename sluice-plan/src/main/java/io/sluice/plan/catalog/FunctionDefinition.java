package io.sluice.plan.catalog;

import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.ViewDefinition.Source;
import io.sluice.plan.function.Volatility;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A user's function. Its types have no modifiers.
///
/// @param parameters the inputs
/// @param columns those of its result; a lone one may have the empty name
/// @param sources the functions that its defaults call, and all that a [Form#STANDARD] body names
public record FunctionDefinition(
    String schema,
    String name,
    List<Parameter> parameters,
    boolean returnsSet,
    List<ColumnDefinition> columns,
    Traits traits,
    Form form,
    String body,
    List<Source> sources)
    implements Definition {

  /// @param name empty if it has none
  /// @param defaultValue the text of an expression
  public record Parameter(String name, SqlType type, @Nullable String defaultValue) {}

  /// @param isStrict whether a NULL argument makes the result NULL, or the set empty
  public record Traits(Volatility volatility, boolean isStrict, boolean isShippable) {}

  public enum Form {
    /// A query in quotes, whose names are looked up afresh at each use.
    QUOTED,
    /// `RETURN` or `BEGIN ATOMIC`, whose names keep their meaning as a view's do.
    STANDARD,
    /// It has no body here, and belongs to no snapshot.
    JAVA
  }

  public FunctionDefinition {
    parameters = List.copyOf(parameters);
    columns = List.copyOf(columns);
    sources = List.copyOf(sources);
  }

  public List<SqlType> parameterTypes() {
    return parameters.stream().map(Parameter::type).toList();
  }

  @Override
  public String kind() {
    return "function";
  }

  @Override
  public RelationName fullName() {
    return new RelationName(schema, name, parameterTypes());
  }

  @Override
  public FunctionDefinition withName(RelationName other) {
    return new FunctionDefinition(
        other.schema(), other.name(), parameters, returnsSet, columns, traits, form, body, sources);
  }

  @Override
  public FunctionDefinition withColumns(List<ColumnDefinition> others) {
    return new FunctionDefinition(
        schema, name, parameters, returnsSet, others, traits, form, body, sources);
  }

  public FunctionDefinition withSources(List<Source> others) {
    return new FunctionDefinition(
        schema, name, parameters, returnsSet, columns, traits, form, body, others);
  }

  @Override
  public FunctionDefinition mapSources(UnaryOperator<Source> mapper) {
    return withSources(sources.stream().map(mapper).toList());
  }

  /// As messages name it.
  public String signature() {
    return signature(name, parameterTypes());
  }

  public static String signature(String name, List<SqlType> types) {
    return types.stream().map(SqlType::toString).collect(Collectors.joining(", ", name + "(", ")"));
  }
}
