package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Routine;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds `DROP FUNCTION`.
final class DropFunctionBinder {
  private final Context context;

  DropFunctionBinder(Context context) {
    this.context = context;
  }

  Statement bind(Command.DropFunctions drop) {
    Set<Definition> named = new LinkedHashSet<>();
    for (Routine.Reference function : drop.functions()) {
      try {
        named.add(find(function));
      } catch (SluiceException error) {
        boolean isMissing =
            switch (error.state()) {
              case UNDEFINED_FUNCTION, INVALID_SCHEMA_NAME, UNDEFINED_OBJECT -> true;
              default -> false;
            };
        if (!isMissing || !drop.ifExists()) {
          throw error;
        }
        RelationNames.skip(context.catalog, error.report().message());
      }
    }
    return new Statement.Define(
        "DROP FUNCTION", new DropBinder(context.catalog).dropping(named, drop.cascade()));
  }

  private FunctionDefinition find(Routine.Reference written) {
    int offset = written.name().getFirst().offset();
    String name = Name.join(written.name());
    List<SqlType> types =
        written.parameters() == null
            ? null
            : written.parameters().stream()
                .filter(parameter -> parameter.mode() != Routine.Mode.OUT)
                .map(parameter -> FunctionBinder.type(parameter.type()))
                .toList();
    String shown = types == null ? name : FunctionDefinition.signature(name, types);
    Map<List<SqlType>, FunctionDefinition> earliest = new HashMap<>();
    new FunctionNames(context)
        .find(written.name()).functions().stream()
            .sorted(Comparator.comparingInt(FunctionNames.Visible::rank))
            .map(FunctionNames.Visible::function)
            .filter(function -> types == null || types.equals(function.parameterTypes()))
            .forEach(function -> earliest.putIfAbsent(function.parameterTypes(), function));
    if (earliest.size() > 1) {
      throw Errors.at(offset, SqlState.AMBIGUOUS_FUNCTION, "function name %s is not unique", name)
          .hint("Give its argument list.");
    }
    FunctionDefinition found = earliest.values().stream().findAny().orElse(null);
    if (found == null ? isBuiltIn(name, types) : found.form() == FunctionDefinition.Form.JAVA) {
      throw Errors.at(
          offset,
          SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
          "cannot drop function %s because it is %s",
          shown,
          found == null ? "built in" : "registered from Java");
    }
    if (found == null) {
      throw Errors.at(offset, SqlState.UNDEFINED_FUNCTION, "function %s does not exist", shown);
    }
    Permissions.of(context.catalog).requireMayDrop(found, "function " + name, offset);
    return found;
  }

  private boolean isBuiltIn(String name, @Nullable List<SqlType> types) {
    return context.functions.overloads(name).stream()
        .map(overload -> overload.id().parameters())
        .anyMatch(
            kinds -> types == null || kinds.equals(types.stream().map(SqlType::kind).toList()));
  }
}
