package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Routine;
import io.sluice.sql.syntax.TypeName;
import io.sluice.sql.type.IntervalQualifier;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds `CREATE FUNCTION`.
final class FunctionBinder {
  private static final int MAX_PARAMETERS = 100;

  private final Context context;
  private final Routine written;
  private final int offset;
  private final Map<String, String> clauses = new HashMap<>();

  FunctionBinder(Context context, Routine written) {
    this.context = context;
    this.written = written;
    offset = written.offset();
  }

  Statement bind(boolean replaces) {
    RelationName name = new RelationNames(context.catalog).place(written.name(), false);
    context.parameters = List.of();
    readClauses();
    Routine.Returns returns = written.returns();
    FunctionDefinition unchecked =
        new FunctionDefinition(
            name.schema(),
            name.name(),
            parameters(),
            returns != null && returns.isSet(),
            columns(returns),
            new FunctionDefinition.Traits(
                Volatility.valueOf(
                    clauses.getOrDefault("volatility", "volatile").toUpperCase(Locale.ROOT)),
                Boolean.parseBoolean(clauses.get("strict")),
                Boolean.parseBoolean(clauses.getOrDefault("shippable", "true"))),
            written.standardBody() == null
                ? FunctionDefinition.Form.QUOTED
                : FunctionDefinition.Form.STANDARD,
            body(),
            context.views.sources());
    Definition existing = context.catalog.relation(unchecked.fullName()).orElse(null);
    if (existing != null && !replaces) {
      throw Errors.at(
          offset, SqlState.DUPLICATE_FUNCTION, "function %s already exists", unchecked.signature());
    }
    if (existing instanceof FunctionDefinition old) {
      Permissions.of(context.catalog).requireOwner(old, offset);
      requireCompatible(old, unchecked);
    }
    context.newFunction = unchecked;
    context.bodies.check(unchecked, offset);
    FunctionDefinition function = unchecked.withSources(context.views.sources());
    return new Statement.Define(
        "CREATE FUNCTION",
        List.of(
            existing == null
                ? new CatalogEdit.Create(function)
                : new CatalogEdit.Redefine(existing, function)));
  }

  private void readClauses() {
    for (Command.Option clause : written.clauses()) {
      String kind = clause.name().text();
      String value = clause.values().getFirst().text();
      int at = clause.name().offset();
      if (clauses.put(kind, value) != null) {
        throw Errors.at(at, SqlState.SYNTAX_ERROR, "conflicting or redundant options");
      }
      if (kind.equals("language") && !value.equals("sql")) {
        throw Errors.unsupported(at, "LANGUAGE " + value)
            .hint("Write the function in SQL, or register it from Java.");
      }
      if (kind.equals("security") && !value.equals("invoker")) {
        throw Errors.unsupported(at, "SECURITY " + value.toUpperCase(Locale.ROOT));
      }
      if (kind.equals("parallel") && !Set.of("safe", "restricted", "unsafe").contains(value)) {
        throw Errors.at(at, SqlState.SYNTAX_ERROR, "PARALLEL must be SAFE, RESTRICTED or UNSAFE");
      }
      if ((kind.equals("cost") || kind.equals("rows")) && value.matches("-.*|\\+?[0.]+")) {
        throw Errors.at(
            at,
            SqlState.INVALID_PARAMETER_VALUE,
            "%s must be positive",
            kind.toUpperCase(Locale.ROOT));
      }
    }
  }

  private String body() {
    String quoted = clauses.get("as");
    String standard = written.standardBody();
    if (standard != null) {
      require(quoted == null, "duplicate function body specified");
      return standard;
    }
    require(clauses.containsKey("language"), "no language specified");
    require(quoted != null, "no function body specified");
    return requireNonNull(quoted);
  }

  private List<FunctionDefinition.Parameter> parameters() {
    List<FunctionDefinition.Parameter> inputs = new ArrayList<>();
    for (Routine.Parameter parameter : written.parameters()) {
      Command.DefaultValue value = parameter.defaultValue();
      if (parameter.mode() == Routine.Mode.OUT) {
        require(value == null, "only input parameters can have default values");
        continue;
      }
      SqlType type = type(parameter.type());
      if (value == null) {
        require(
            inputs.isEmpty() || inputs.getLast().defaultValue() == null,
            "input parameters after one with a default value must also have defaults");
      } else {
        ExpressionBinder binder =
            new ExpressionBinder(context, Scope.empty(context), Clause.DEFAULT);
        var _ = context.casts.require(binder.bind(value.value()), type, "DEFAULT");
      }
      inputs.add(
          new FunctionDefinition.Parameter(
              name(parameter), type, value == null ? null : value.text()));
      if (inputs.size() > MAX_PARAMETERS) {
        throw Errors.at(
            offset,
            SqlState.TOO_MANY_ARGUMENTS,
            "functions cannot have more than %s arguments",
            MAX_PARAMETERS);
      }
    }
    requireDistinct(inputs.stream().map(FunctionDefinition.Parameter::name).toList());
    return inputs;
  }

  private List<ColumnDefinition> columns(Routine.@Nullable Returns returns) {
    List<Routine.Parameter> outputs =
        written.parameters().stream().filter(each -> each.mode() != Routine.Mode.IN).toList();
    TypeName declared = returns == null ? null : returns.type();
    if (returns != null && declared == null) {
      if (!outputs.isEmpty()) {
        throw Errors.at(
            offset,
            SqlState.SYNTAX_ERROR,
            "OUT and INOUT arguments are not allowed in TABLE functions");
      }
      outputs = returns.columns();
    }
    if (outputs.isEmpty()) {
      require(declared != null, "function result type must be specified");
      return columnsOf(requireNonNull(declared));
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    for (Routine.Parameter output : outputs) {
      boolean isNumbered = output.name() == null && outputs.size() > 1;
      String name = isNumbered ? "column" + (columns.size() + 1) : name(output);
      columns.add(new ColumnDefinition(name, type(output.type()), false));
    }
    requireDistinct(columns.stream().map(ColumnDefinition::name).toList());
    SqlType first = columns.getFirst().type();
    require(
        declared == null
            || (columns.size() > 1
                ? declared.name().equals("record")
                : type(declared).equals(first)),
        "function result type must be %s because of OUT parameters"
            .formatted(columns.size() > 1 ? "record" : first));
    return columns;
  }

  /// The name of a table or view stands for the columns that it has now.
  private List<ColumnDefinition> columnsOf(TypeName declared) {
    try {
      return List.of(new ColumnDefinition("", type(declared), false));
    } catch (SluiceException unknown) {
      List<Name> name =
          Arrays.stream(declared.name().split("\\.", -1))
              .map(part -> new Name(part, true, declared.offset()))
              .toList();
      Definition relation =
          new RelationNames(context.catalog)
              .find(name)
              .filter(_ -> !declared.isArray())
              .orElseThrow(() -> unknown);
      context.views.noteRead(name, relation, List.of());
      return relation.columns().stream()
          .map(column -> new ColumnDefinition(column.name(), TypeNames.bare(column.type()), false))
          .toList();
    }
  }

  /// Whatever calls the old function must go on working.
  private void requireCompatible(FunctionDefinition old, FunctionDefinition next) {
    boolean isOneValue = old.columns().size() == 1 && next.columns().size() == 1;
    require(
        old.returnsSet() == next.returnsSet()
            && (isOneValue
                ? old.columns().getFirst().type().equals(next.columns().getFirst().type())
                : old.columns().equals(next.columns())),
        "cannot change return type of existing function");
    for (int i = 0; i < old.parameters().size(); i++) {
      FunctionDefinition.Parameter before = old.parameters().get(i);
      FunctionDefinition.Parameter after = next.parameters().get(i);
      require(
          before.name().isEmpty() || before.name().equals(after.name()),
          "cannot change name of input parameter \"" + before.name() + "\"");
      require(
          before.defaultValue() == null || after.defaultValue() != null,
          "cannot remove parameter defaults from existing function");
    }
  }

  private void requireDistinct(List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      require(
          name.isEmpty() || seen.add(name), "parameter name \"" + name + "\" used more than once");
    }
  }

  private void require(boolean holds, String problem) {
    if (!holds) {
      throw new SluiceException(SqlState.INVALID_FUNCTION_DEFINITION, problem).at(offset);
    }
  }

  private static String name(Routine.Parameter parameter) {
    return parameter.name() == null ? "" : parameter.name().text();
  }

  /// As in PostgreSQL, a function's types lose their modifiers.
  static SqlType type(TypeName written) {
    if (IntervalQualifier.restricts(written)) {
      return written.isArray() ? SqlType.arrayOf(SqlType.INTERVAL) : SqlType.INTERVAL;
    }
    return TypeNames.bare(TypeNames.resolve(written));
  }
}
