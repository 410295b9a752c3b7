package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.hint.Alias;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.WrittenHint;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// Turns the hints of a bound statement into the planner's. One that makes no sense, or contradicts
/// an earlier one, is dropped with its reason.
final class HintBinder {
  private static final int MAX_HINTS = 1_000;
  private static final int MAX_NAMES = 10_000;
  private static final String ROWS_FORM = "it must end in a number with #, +, - or * before it";

  private final Context context;
  private final Hints hints;
  private final HintNames names;

  /// A query that is bound twice has each of its hints twice, and either may be the one obeyed.
  private final IdentityHashMap<WrittenHint, Hint.Source> sources = new IdentityHashMap<>();

  private int nameCount;

  private HintBinder(Context context, Plan statement) {
    this.context = context;
    hints = context.ids.hints();
    names = new HintNames(context.blocks, statement, hints.aliases());
  }

  /// @param isExplained whether tables need their aliases even without hints
  static Hints bind(Context context, Plan statement, boolean isExplained) {
    if (isExplained || !context.blocks.hinted.isEmpty()) {
      new HintBinder(context, statement).bindAll();
    }
    return context.ids.hints();
  }

  static SluiceException refusal(String reason) {
    return new SluiceException(SqlState.SYNTAX_ERROR, reason);
  }

  private void bindAll() {
    int count = 0;
    for (QueryBlocks.Block block : context.blocks.hinted) {
      count += block.hints.size();
      if (count > MAX_HINTS) {
        hints.drop("/*+ ... */", "the statement has more than " + MAX_HINTS + " hints");
        return;
      }
    }
    // A block's name may be used before the block begins.
    bindEach(true);
    bindEach(false);
    Set<Alias> named = new HashSet<>();
    hints.all(Hint.class).forEach(hint -> named.addAll(hint.tables()));
    names.keepWhole(named);
  }

  private void bindEach(boolean ofBlockNames) {
    for (QueryBlocks.Block block : context.blocks.hinted) {
      for (WrittenHint written : names.self(block) == null ? List.<WrittenHint>of() : block.hints) {
        boolean isBlockName =
            written instanceof WrittenHint.Parsed parsed && parsed.keyword().equals("blockname");
        if (isBlockName == ofBlockNames) {
          try {
            bind(block, written);
          } catch (SluiceException error) {
            hints.drop(written.text(), error.report().message());
          }
        }
      }
    }
  }

  private void bind(QueryBlocks.Block block, WrittenHint written) {
    switch (written) {
      case WrittenHint.Malformed malformed -> throw refusal(malformed.reason());
      case WrittenHint.Parsed(_, String keyword, var arguments) when keyword.equals("blockname") ->
          nameBlock(requireNonNull(names.self(block)), arguments);
      case WrittenHint.Parsed(String text, String keyword, var arguments) -> {
        Hint.Source source =
            sources.computeIfAbsent(written, _ -> new Hint.Source(sources.size(), text));
        Hint hint = hint(block, source, keyword, arguments);
        for (Hint earlier : hints.all(Hint.class)) {
          if (!earlier.source().equals(source) && HintConflicts.between(earlier, hint)) {
            throw refusal("it conflicts with " + earlier.source().text());
          }
        }
        hints.add(hint);
      }
    }
  }

  private void nameBlock(QueryBlocks.Item self, List<Expression> arguments) {
    if (arguments.size() != 1 || !(arguments.getFirst() instanceof Expression.Reference name)) {
      throw refusal("it takes one name");
    }
    if (!self.alias().name().isEmpty()) {
      throw refusal("the query is already named \"" + self.alias().name() + "\"");
    }
    names.nameBlock(self, name.parts().getLast().text());
  }

  private Hint hint(
      QueryBlocks.Block block, Hint.Source source, String keyword, List<Expression> arguments) {
    boolean isForbidden = keyword.startsWith("no ");
    return switch (keyword) {
      case "leading" -> leading(block, source, arguments);
      case "hashjoin", "no hashjoin" ->
          new Hint.Method(source, tables(block, arguments, 2), Hint.JoinMethod.HASH, isForbidden);
      case "nestloop", "no nestloop" ->
          new Hint.Method(
              source, tables(block, arguments, 2), Hint.JoinMethod.NESTED_LOOP, isForbidden);
      case "broadcast", "no broadcast" ->
          new Hint.Move(source, tables(block, arguments, 1), Hint.Movement.BROADCAST, isForbidden);
      case "redistribute", "no redistribute" ->
          new Hint.Move(
              source, tables(block, arguments, 1), Hint.Movement.REDISTRIBUTE, isForbidden);
      case "rows" -> rows(block, source, arguments);
      case "skew" -> skew(block, source, arguments);
      case "no merge" -> noMerge(block, source, arguments);
      default -> throw refusal("there is no hint \"" + keyword + "\"");
    };
  }

  private Hint leading(QueryBlocks.Block block, Hint.Source source, List<Expression> arguments) {
    Set<Alias> seen = new HashSet<>();
    Hint.Order order = order(block, arguments, false, seen);
    requireAtLeast(2, seen.size());
    return new Hint.Leading(source, order);
  }

  private Hint.Order order(
      QueryBlocks.Block block, List<Expression> list, boolean fixesSides, Set<Alias> seen) {
    requireAtLeast(1, list.size());
    if (list.size() == 1 && list.getFirst() instanceof Expression.Row(var inner, _)) {
      return order(block, inner, true, seen);
    }
    List<Hint.Order> items = new ArrayList<>();
    for (Expression item : list) {
      items.add(
          item instanceof Expression.Row(var inner, _)
              ? order(block, inner, fixesSides, seen)
              : new Hint.Table(find(block, item, seen).alias()));
    }
    return items.size() == 1 ? items.getFirst() : new Hint.Sequence(items, fixesSides);
  }

  private Hint rows(QueryBlocks.Block block, Hint.Source source, List<Expression> arguments) {
    if (arguments.isEmpty() || !(arguments.getLast() instanceof Expression.Prefix last)) {
      throw refusal(ROWS_FORM);
    }
    double amount = (Double) requireNonNull(value(last.operand(), SqlType.DOUBLE).value());
    return new Hint.Rows(
        source,
        tables(block, arguments.subList(0, arguments.size() - 1), 1),
        switch (last.symbol()) {
          case "#" -> Hint.Correction.SET;
          case "*" -> Hint.Correction.MULTIPLY;
          case "+", "-" -> Hint.Correction.ADD;
          default -> throw refusal(ROWS_FORM);
        },
        last.symbol().equals("-") ? -amount : amount);
  }

  private Hint skew(QueryBlocks.Block block, Hint.Source source, List<Expression> arguments) {
    if (arguments.size() < 2 || arguments.size() > 3) {
      throw refusal("it takes tables, columns and values, as in skew(t (c) (0 NULL))");
    }
    Set<Alias> tables = new LinkedHashSet<>();
    List<Field> fields = new ArrayList<>();
    for (Expression table : listed(arguments.getFirst())) {
      fields.addAll(find(block, table, tables).rows().fields());
    }
    requireAtLeast(1, tables.size());
    FieldIndex index = new FieldIndex(context, fields);
    List<Column> columns =
        listed(arguments.get(1)).stream().map(name -> column(name, index)).toList();
    if (columns.isEmpty()) {
      throw refusal("it names no column");
    }
    List<List<Expr.Literal>> keys = new ArrayList<>();
    for (Expression key :
        arguments.size() == 2 ? List.<Expression>of() : listed(arguments.get(2))) {
      List<Expression> parts = listed(key);
      if (parts.size() != columns.size()) {
        throw refusal("each key needs one value for each column, as in skew(t (c d) ((0 1)))");
      }
      keys.add(
          IntStream.range(0, parts.size())
              .mapToObj(i -> value(parts.get(i), columns.get(i).type()))
              .toList());
    }
    return new Hint.Skew(source, tables, columns, keys);
  }

  private Hint noMerge(QueryBlocks.Block block, Hint.Source source, List<Expression> arguments) {
    if (arguments.size() > 1) {
      throw refusal("it takes one subquery");
    }
    QueryBlocks.Item item =
        arguments.isEmpty()
            ? requireNonNull(names.self(block))
            : find(block, arguments.getFirst(), new HashSet<>());
    if (names.isTable(item)) {
      throw refusal("\"" + item.alias().name() + "\" is not a subquery");
    }
    return new Hint.NoMerge(source, item.alias());
  }

  private Set<Alias> tables(QueryBlocks.Block block, List<Expression> written, int fewest) {
    Set<Alias> tables = new LinkedHashSet<>();
    (written.size() == 1 ? listed(written.getFirst()) : written)
        .forEach(name -> find(block, name, tables));
    requireAtLeast(fewest, tables.size());
    return tables;
  }

  /// Adds the alias to those that the hint has named so far.
  private QueryBlocks.Item find(QueryBlocks.Block block, Expression name, Set<Alias> seen) {
    if (++nameCount > MAX_NAMES) {
      throw refusal("the statement's hints have more than " + MAX_NAMES + " names");
    }
    QueryBlocks.Item item = names.find(block, name);
    if (!seen.add(item.alias())) {
      throw refusal("it names \"" + item.alias().name() + "\" twice");
    }
    return item;
  }

  private static Column column(Expression written, FieldIndex fields) {
    if (!(written instanceof Expression.Reference(List<Name> parts))) {
      throw refusal("the name of a column is expected");
    }
    List<Field> found =
        fields.matching(parts.getLast()).stream()
            .filter(each -> parts.size() == 1 || each.table().equals(parts.getFirst().text()))
            .toList();
    if (found.size() != 1) {
      throw refusal(
          "column \"%s\" %s"
              .formatted(Name.join(parts), found.isEmpty() ? "does not exist" : "is ambiguous"));
    }
    return found.getFirst().column();
  }

  /// Reads a value as if it stood in quotes.
  private Expr.Literal value(Expression written, SqlType type) {
    String text =
        switch (written) {
          case Expression.Null _ -> null;
          case Expression.Text(String value, _) -> value;
          case Expression.Numeral(String digits, _) -> digits;
          case Expression.Truth(boolean truth, _) -> Boolean.toString(truth);
          case Expression.Prefix(String sign, Expression.Numeral(String digits, _), _) ->
              sign + digits;
          default -> throw refusal("a value must be a number, a string, true, false or NULL");
        };
    Operand literal = new Operand(new Expr.Literal(SqlType.UNKNOWN, text), written.offset());
    return context
        .casts
        .evaluate(context.casts.convert(literal, type))
        .orElseThrow(() -> refusal("'" + text + "' is not a constant"));
  }

  /// A list of one needs no parentheses.
  private static List<Expression> listed(Expression written) {
    return written instanceof Expression.Row(var items, _) ? items : List.of(written);
  }

  private static void requireAtLeast(int fewest, int tableCount) {
    if (tableCount < fewest) {
      throw refusal(fewest == 1 ? "it names no table" : "a join takes at least two tables");
    }
  }
}
