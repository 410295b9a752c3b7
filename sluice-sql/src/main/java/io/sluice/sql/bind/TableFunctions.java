package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.FileSet;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Binds the sources that are not in the catalog: files and `generate_series`.
final class TableFunctions {
  private static final String SERIES = "generate_series";
  private static final Map<String, String> FORMATS =
      Map.of("read_csv", "csv", "read_parquet", "parquet");

  private final Context context;
  private final ExpressionBinder binder;

  TableFunctions(Context context, Scope scope) {
    this.context = context;
    this.binder = new ExpressionBinder(context, scope, Clause.FUNCTION_IN_FROM);
  }

  /// Without an alias, `'data/sales.csv'` is the table `sales`.
  Rows file(Expression.Text path, @Nullable String alias) {
    String stem =
        path.value().substring(path.value().lastIndexOf('/') + 1).replaceFirst("\\..*", "");
    String name = stem.matches("\\w+") ? stem.toLowerCase(Locale.ROOT) : path.value();
    return scan(path.value(), Map.of(), alias == null ? name : alias, path.offset());
  }

  Rows bind(FromItem.TableFunction call, @Nullable String alias) {
    String name = call.name().text();
    String table = alias == null ? name : alias;
    if (name.equals(SERIES)) {
      return series(call, table);
    }
    if (FORMATS.containsKey(name)) {
      return read(call, FORMATS.get(name), table);
    }
    try {
      context.overloads.function(name, binder.bindAll(call.arguments()), call.offset());
    } catch (SluiceException missing) {
      throw Spelling.suggest(missing, name, List.of(SERIES, "read_csv", "read_parquet"));
    }
    throw Errors.unsupported(call.offset(), "a scalar function in FROM");
  }

  private Rows read(FromItem.TableFunction call, String format, String table) {
    List<Expression> arguments = call.arguments();
    if (arguments.isEmpty() || asOption(arguments.getFirst()) != null) {
      throw Errors.at(
          call.offset(),
          SqlState.UNDEFINED_FUNCTION,
          "%s needs a file's path first",
          call.name().text());
    }
    Options options = new Options();
    options.put(new Name("format", false, call.offset()), format);
    for (Expression argument : arguments.subList(1, arguments.size())) {
      Expression.Named option = asOption(argument);
      if (option == null) {
        throw Errors.at(
            argument.offset(), SqlState.SYNTAX_ERROR, "an option must be written as name => value");
      }
      options.put(option.name(), text(option.value()));
    }
    Expression path = arguments.getFirst();
    return scan(text(path), options.asMap(), table, path.offset());
  }

  private static Expression.@Nullable Named asOption(Expression argument) {
    if (argument
            instanceof Expression.Infix(String symbol, Expression.Reference(var name), var value, _)
        && symbol.equals("=")
        && name.size() == 1) {
      return new Expression.Named(name.getFirst(), value);
    }
    return argument instanceof Expression.Named named ? named : null;
  }

  private String text(Expression argument) {
    int offset = argument.offset();
    Expr.Literal literal = binder.constant(binder.bind(argument).expr(), offset);
    return switch (literal.value()) {
      case null ->
          throw Errors.at(offset, SqlState.INVALID_PARAMETER_VALUE, "the value must not be NULL");
      case Boolean truth -> truth.toString();
      case Object value -> TextForm.of(literal.type()).formatValue(value);
    };
  }

  private Rows scan(String pattern, Map<String, String> options, String table, int offset) {
    FileSet files = Errors.placing(offset, () -> context.files.describe(pattern, options));
    return new Relations(context).scan(files, table);
  }

  private Rows series(FromItem.TableFunction call, String table) {
    List<Operand> arguments = binder.bindAll(call.arguments());
    SqlType type = seriesType(arguments, call.offset());
    List<Long> bounds = new ArrayList<>();
    for (Operand argument : arguments) {
      Expr.Literal value =
          binder.constant(context.casts.convert(argument, type), argument.offset());
      if (value.value() instanceof Long bound) {
        bounds.add(bound);
      }
    }
    Column column = context.ids.newColumn(table, type);
    Plan plan = new Plan.Values(List.of(column), List.of());
    if (bounds.size() == arguments.size()) {
      long step = bounds.size() == 3 ? bounds.get(2) : 1;
      if (step == 0) {
        throw Errors.at(
            arguments.get(2).offset(),
            SqlState.INVALID_PARAMETER_VALUE,
            "step size cannot equal zero");
      }
      plan = new Plan.Series(column, bounds.get(0), bounds.get(1), step);
    }
    return Rows.named(plan, table, List.of(table), List.of(column));
  }

  private static SqlType seriesType(List<Operand> arguments, int offset) {
    if (arguments.size() < 2 || arguments.size() > 3) {
      throw Errors.at(
          offset,
          SqlState.UNDEFINED_FUNCTION,
          "%s takes a start, a stop and perhaps a step",
          SERIES);
    }
    for (Operand argument : arguments) {
      if (!argument.isUnknown() && !argument.kind().isInteger()) {
        throw Errors.unsupported(argument.offset(), SERIES + " over " + argument.kind().sqlName());
      }
    }
    return arguments.stream().anyMatch(argument -> argument.kind() == TypeKind.BIGINT)
        ? SqlType.BIGINT
        : SqlType.INTEGER;
  }
}
