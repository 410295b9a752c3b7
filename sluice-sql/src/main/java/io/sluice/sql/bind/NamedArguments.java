package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Puts arguments written as `name => value` into their places.
final class NamedArguments {
  private static final String MAKE_INTERVAL = "make_interval";
  private static final Map<String, List<String>> PARAMETERS =
      Map.of(
          MAKE_INTERVAL,
          List.of("years", "months", "weeks", "days", "hours", "mins", "secs"),
          "make_date",
          List.of("year", "month", "day"),
          "make_time",
          List.of("hour", "min", "sec"),
          "make_timestamp",
          List.of("year", "month", "mday", "hour", "min", "sec"),
          "make_timestamptz",
          List.of("year", "month", "mday", "hour", "min", "sec", "timezone"));

  private NamedArguments() {}

  /// The arguments of a function that has no names here stay as they are.
  static List<Expression> inOrder(Expression.Call call) {
    String function = call.name().text();
    List<String> parameters = PARAMETERS.get(function);
    if (parameters == null || call.arguments().size() > parameters.size()) {
      return call.arguments();
    }
    Map<Integer, Expression> placed = new TreeMap<>();
    int positional = 0;
    for (Expression argument : call.arguments()) {
      if (argument instanceof Expression.Named(Name name, Expression value)) {
        int index = parameters.indexOf(name.text());
        if (index < positional) {
          throw noSuchCall(call, parameters);
        }
        if (placed.put(index, value) != null) {
          throw repeated(name);
        }
      } else if (placed.size() > positional) {
        throw misplaced(argument);
      } else {
        placed.put(positional++, argument);
      }
    }
    if (function.equals(MAKE_INTERVAL)) {
      for (int i = 0; i < parameters.size(); i++) {
        placed.putIfAbsent(i, new Expression.Numeral("0", call.offset()));
      }
    }
    if (placed.keySet().stream().anyMatch(index -> index >= placed.size())) {
      throw noSuchCall(call, parameters);
    }
    return List.copyOf(placed.values());
  }

  static SluiceException repeated(Name name) {
    return Errors.at(
        name.offset(),
        SqlState.SYNTAX_ERROR,
        "argument name \"%s\" used more than once",
        name.text());
  }

  static SluiceException misplaced(Expression positional) {
    return Errors.at(
        positional.offset(),
        SqlState.SYNTAX_ERROR,
        "positional argument cannot follow named argument");
  }

  private static SluiceException noSuchCall(Expression.Call call, List<String> parameters) {
    return Errors.at(
            call.offset(),
            SqlState.UNDEFINED_FUNCTION,
            "function %s does not exist with these argument names",
            call.name().text())
        .hint("Its arguments are " + String.join(", ", parameters) + ".");
  }
}
