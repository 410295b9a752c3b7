package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.sql.syntax.CallClauses;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.system.SystemRelation;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds the functions of one `FROM` item. Their rows stand side by side, and one that returns no
/// set has one row.
final class TableFunctions {
  private static final String SERIES = "generate_series";
  private static final String ORDINALITY = "ordinality";

  /// The functions with the columns `key` and `value`, and the one that gives the second.
  private static final Map<String, String> PAIRS =
      Map.of(
          "json_each",
          "json values",
          "json_each_text",
          "json values as text",
          "jsonb_each",
          "jsonb values",
          "jsonb_each_text",
          "jsonb values as text");

  /// The functions whose one column is named `value`.
  private static final Set<String> NAMED_VALUE =
      Set.of(
          "json_array_elements",
          "json_array_elements_text",
          "jsonb_array_elements",
          "jsonb_array_elements_text");

  private final Context context;
  private final Scope scope;
  private final FromItem.Functions item;
  private final ExpressionBinder binder;
  private final List<Expr> values = new ArrayList<>();
  private final List<String> names = new ArrayList<>();

  TableFunctions(Context context, Scope lateral, FromItem.Functions item) {
    this.context = context;
    this.scope = lateral.with(List.of(), Map.of());
    this.item = item;
    this.binder = new ExpressionBinder(context, scope, Clause.FUNCTION_IN_FROM);
  }

  Rows bind(@Nullable String alias) {
    Expression first = item.calls().getFirst();
    if (item.calls().size() == 1
        && first instanceof Expression.Call call
        && call.clauses().equals(CallClauses.NONE)) {
      String name = call.name().text();
      String table = alias == null ? name : alias;
      UserCalls userCalls = new UserCalls(context, call);
      UserCalls.Meaning meaning = userCalls.resolve(binder);
      if (meaning instanceof UserCalls.OfUser user && user.isTable()) {
        return ofUser(userCalls.rows(user), user.function(), alias);
      } else if (meaning != null) {
        values.add(userCalls.value(meaning));
        names.add(name);
      } else if (FileSources.readers().contains(name)) {
        return numbered(new FileSources(context, scope).read(call, table), table);
      } else if (Skewness.FUNCTIONS.contains(name)) {
        Plan plan =
            new Skewness(context, call.offset()).call(name, binder.bindAll(call.arguments()));
        List<String> columns = plan.output().stream().map(Column::name).toList();
        return numbered(Rows.named(plan, table, columns, plan.output()), table);
      } else if (call.arguments().isEmpty() && SystemRelation.ofFunction(name).isPresent()) {
        Plan plan = new SystemCalls(context).read(SystemRelation.ofFunction(name).orElseThrow());
        return numbered(
            Rows.named(
                plan, table, plan.output().stream().map(Column::name).toList(), plan.output()),
            table);
      } else if (name.equals(SERIES) && !item.hasOrdinality()) {
        List<Operand> arguments = binder.bindAll(call.arguments());
        Plan series = constantSeries(arguments, table);
        if (series != null) {
          return Rows.named(series, table, List.of(table), series.output());
        }
        add(name, name, arguments, call.offset());
      }
    }
    if (values.isEmpty()) {
      item.calls().forEach(this::add);
    }
    String table = alias == null ? binder.outputName(first) : alias;
    if (values.size() == 1
        && !(first instanceof Expression.Call call && NAMED_VALUE.contains(call.name().text()))) {
      names.set(0, table);
    }
    Plan plan = plan();
    return Rows.named(plan, table, names, plan.output());
  }

  /// Lets the table's name stand for its value, if it has only one.
  Rows allowingTableName(Rows rows) {
    if (rows.fields().size() != 1 || (values.isEmpty() && !(rows.plan() instanceof Plan.Series))) {
      return rows;
    }
    Field field = rows.fields().getFirst();
    List<Field> fields = List.of(new Field(field.table(), field.name(), field.column(), true));
    return new Rows(rows.plan(), fields, Map.of(field.table(), fields));
  }

  private Rows ofUser(Plan plan, FunctionDefinition function, @Nullable String alias) {
    String table = alias == null ? function.name() : alias;
    function.columnNames().forEach(column -> names.add(column.isEmpty() ? table : column));
    plan.output().forEach(column -> values.add(column.ref()));
    return numbered(Rows.named(plan, table, names, plan.output()), table);
  }

  private Rows numbered(Rows source, String table) {
    if (!item.hasOrdinality()) {
      return source;
    }
    Plan plan =
        new Plan.RowNumber(source.plan(), context.ids.newColumn(ORDINALITY, SqlType.BIGINT));
    List<String> all = new ArrayList<>(source.names());
    all.add(ORDINALITY);
    return Rows.named(plan, table, all, plan.output());
  }

  private void add(Expression written) {
    if (written instanceof Expression.Call call && call.clauses().equals(CallClauses.NONE)) {
      String name = call.name().text();
      int offset = call.offset();
      String valuesOfPairs = PAIRS.get(name);
      UserCalls userCalls = new UserCalls(context, call);
      UserCalls.Meaning meaning = userCalls.resolve(binder);
      if (meaning != null) {
        values.add(userCalls.value(meaning));
        String own =
            meaning instanceof UserCalls.OfUser user
                ? user.function().columnNames().getFirst()
                : "";
        names.add(own.isEmpty() ? binder.outputName(call) : own);
        return;
      } else if (FileSources.readers().contains(name) || Skewness.FUNCTIONS.contains(name)) {
        throw Errors.unsupported(offset, name + " beside other functions in ROWS FROM");
      } else if (valuesOfPairs != null) {
        add(
            "key",
            name.replaceFirst("each.*", "object_keys"),
            binder.bindAll(call.arguments()),
            offset);
        add("value", valuesOfPairs, binder.bindAll(call.arguments()), offset);
        return;
      } else if (name.equals(CatalogArrays.EXPAND) && call.arguments().size() == 1) {
        add("x", "unnest", binder.bindAll(call.arguments()), offset);
        Operand length =
            new Operand(
                context
                    .overloads
                    .function("cardinality", binder.bindAll(call.arguments()), offset)
                    .call(),
                offset);
        add(
            "n",
            SERIES,
            List.of(length.with(new Expr.Literal(SqlType.INTEGER, 1L)), length),
            offset);
        return;
      } else if (name.equals("unnest") && call.arguments().size() > 1) {
        binder.bindAll(call.arguments()).forEach(array -> add(name, name, List.of(array), offset));
        return;
      } else if (SetCalls.mayBeSet(context, name)) {
        add(
            NAMED_VALUE.contains(name) ? "value" : name,
            name,
            binder.bindAll(call.arguments()),
            offset);
        return;
      }
    }
    values.add(context.casts.known(scalar(written)));
    names.add(binder.outputName(written));
  }

  private void add(String column, String function, List<Operand> arguments, int offset) {
    values.add(SetCalls.call(context, function, arguments, offset));
    names.add(column);
  }

  private Operand scalar(Expression written) {
    try {
      return binder.bind(written);
    } catch (SluiceException error) {
      if (error.state() == SqlState.UNDEFINED_FUNCTION
          && written instanceof Expression.Call call
          && context.functions.overloads(call.name().text()).isEmpty()) {
        throw Spelling.suggest(
            error, call.name().text(), List.of(SERIES, "unnest", "read_csv", "read_parquet"));
      }
      throw error;
    }
  }

  private Plan plan() {
    Plan plan = Rows.single().plan();
    List<Expr> calls = new ArrayList<>(values.stream().filter(SetCalls::isSet).toList());
    Expr number = new Expr.Literal(SqlType.BIGINT, 1L);
    if (!calls.isEmpty()) {
      SetCalls sets = new SetCalls(context);
      Expr firstRow =
          calls.size() < values.size() ? SetCalls.countTo(context, number, item.offset()) : null;
      Column ordinality =
          item.hasOrdinality() ? context.ids.newColumn(ORDINALITY, SqlType.BIGINT) : null;
      if (firstRow != null) {
        calls.add(firstRow);
        values.replaceAll(value -> SetCalls.isSet(value) ? value : onlyIn(firstRow, value));
      }
      plan = sets.expandLevel(plan, calls, ordinality);
      values.replaceAll(sets::read);
      number = ordinality == null ? number : ordinality.ref();
    }
    if (item.hasOrdinality()) {
      values.add(number);
      names.add(ORDINALITY);
    }
    return Projection.of(context, plan, values, names);
  }

  private static Expr onlyIn(Expr firstRow, Expr value) {
    return new Expr.Case(
        List.of(new Expr.When(new Expr.IsNull(firstRow), new Expr.Literal(value.type(), null))),
        value);
  }

  /// A source that many tasks can read at once, if the arguments are constant integers.
  private @Nullable Plan constantSeries(List<Operand> arguments, String table) {
    if (arguments.size() < 2
        || arguments.size() > 3
        || arguments.stream().allMatch(Operand::isUnknown)
        || !arguments.stream()
            .allMatch(argument -> argument.isUnknown() || argument.kind().isInteger())) {
      return null;
    }
    SqlType type =
        arguments.stream().anyMatch(argument -> argument.kind() == TypeKind.BIGINT)
            ? SqlType.BIGINT
            : SqlType.INTEGER;
    List<Long> bounds = new ArrayList<>();
    for (Operand argument : arguments) {
      Optional<Expr.Literal> value =
          Errors.placing(
              argument.offset(),
              () -> context.casts.evaluate(context.casts.convert(argument, type)));
      if (value.isEmpty()) {
        return null;
      }
      if (value.get().value() instanceof Long bound) {
        bounds.add(bound);
      }
    }
    Column column = context.ids.newColumn(table, type);
    if (bounds.size() < arguments.size()) {
      return new Plan.Values(List.of(column), List.of());
    }
    long step = bounds.size() == 3 ? bounds.get(2) : 1;
    if (step == 0) {
      throw Errors.at(
          arguments.get(2).offset(),
          SqlState.INVALID_PARAMETER_VALUE,
          "step size cannot equal zero");
    }
    return new Plan.Series(column, bounds.get(0), bounds.get(1), step);
  }
}
