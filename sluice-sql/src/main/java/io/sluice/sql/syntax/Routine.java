package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A function's definition as written.
///
/// @param clauses those after its result type, each with one value
/// @param standardBody the query of `RETURN` or `BEGIN ATOMIC`
public record Routine(
    List<Name> name,
    List<Parameter> parameters,
    @Nullable Returns returns,
    List<Command.Option> clauses,
    @Nullable String standardBody) {

  public enum Mode {
    IN,
    OUT,
    INOUT
  }

  public record Parameter(
      Mode mode, @Nullable Name name, TypeName type, Command.@Nullable DefaultValue defaultValue) {}

  /// It has a type or, for `TABLE`, columns.
  public record Returns(boolean isSet, @Nullable TypeName type, List<Parameter> columns) {}

  /// Without parameters, it means the only function of that name.
  public record Reference(List<Name> name, @Nullable List<Parameter> parameters) {}

  public int offset() {
    return name.getFirst().offset();
  }
}
