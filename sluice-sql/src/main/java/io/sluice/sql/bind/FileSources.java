package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.Urls;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds the files in `FROM`: a quoted path, or a call of a reader.
final class FileSources {
  private static final Map<String, String> FORMATS =
      Map.of(
          "read_csv", "csv", "read_parquet", "parquet", "read_json", "json", "read_arrow", "arrow");

  private final Context context;
  private final ExpressionBinder binder;

  FileSources(Context context, Scope scope) {
    this.context = context;
    this.binder = new ExpressionBinder(context, scope, Clause.FUNCTION_IN_FROM);
  }

  /// Without an alias, `'data/sales.csv'` is the table `sales`.
  Rows file(Expression.Text path, @Nullable String alias) {
    String shown = Urls.withoutSecrets(path.value());
    String stem = shown.substring(shown.lastIndexOf('/') + 1).replaceFirst("\\..*", "");
    String name = stem.matches("\\w+") ? stem.toLowerCase(Locale.ROOT) : shown;
    return scan(path.value(), Map.of(), alias == null ? name : alias, path.offset());
  }

  static Set<String> readers() {
    return FORMATS.keySet();
  }

  /// The call is of one of the [#readers].
  Rows read(Expression.Call call, String table) {
    String format = requireNonNull(FORMATS.get(call.name().text()));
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
    context.views.requireFileAccess("to read a file", offset);
    FileSet files = Errors.placing(offset, () -> context.files.describe(pattern, options));
    return new Relations(context).scan(files, table);
  }
}
