package io.sluice.sql.parse;

import static io.sluice.sql.parse.GrammarConstants.OPEN;
import static io.sluice.sql.parse.GrammarConstants.QUOTED_IDENTIFIER;
import static io.sluice.sql.parse.GrammarConstants.TO;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.CallClauses;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Nesting;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.TypeName;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Builds the pieces of the syntax tree that take more than a constructor call.
abstract class ParserSupport extends Refusals {
  private static final Pattern WHOLE_NUMBER = Pattern.compile("\\s*[-+]?\\d+\\s*");
  private static final Pattern DECIMAL_NUMBER = Pattern.compile("\\s*[-+]?\\d*\\.?\\d+\\s*");

  private final Nesting nesting = new Nesting();
  private final ParameterNumbers parameters = new ParameterNumbers();
  private String source = "";
  private int fixedOffset = -1;

  /// @param fixedOffset the offset of every node, or -1 for their own
  final void prepare(String source, int fixedOffset) {
    this.source = source;
    this.fixedOffset = fixedOffset;
  }

  @Override
  final int offset(Token token) {
    return fixedOffset >= 0 ? fixedOffset : token.beginColumn;
  }

  final int nextOffset() {
    return offset(getToken(1));
  }

  final String source(Token first, Token last) {
    return source.substring(first.beginColumn, last.endColumn);
  }

  final void enter() {
    nesting.enter(1, nextOffset());
  }

  final void leave() {
    nesting.leave(1);
  }

  final Name identifier() {
    if (!atName()) {
      throw syntaxError();
    }
    return label();
  }

  final Name label() {
    if (!atLabel()) {
      throw syntaxError();
    }
    Token token = getNextToken();
    if (token.kind != QUOTED_IDENTIFIER) {
      return new Name(word(token), false, offset(token));
    }
    String text = token.image.substring(1, token.image.length() - 1).replace("\"\"", "\"");
    if (text.isEmpty()) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "zero-length delimited identifier")
          .at(offset(token));
    }
    return new Name(text, true, offset(token));
  }

  /// The name of a function or type. All are built in, and so belong to `pg_catalog`.
  static Name builtinName(List<Name> parts) {
    Name last = parts.getLast();
    boolean isBuiltin = parts.size() == 2 && parts.getFirst().text().equals("pg_catalog");
    return new Name(
        isBuiltin ? last.text() : Name.join(parts), last.isQuoted(), parts.getFirst().offset());
  }

  final String text(Token token) {
    try {
      String text = Strings.decode(token.image);
      if (text.indexOf(0) >= 0) {
        throw Strings.invalidBytes();
      }
      return text;
    } catch (SluiceException malformed) {
      throw malformed.at(offset(token));
    }
  }

  final int modifier(String number) {
    try {
      return Integer.parseInt(number);
    } catch (NumberFormatException notAnInteger) {
      throw syntaxError(getToken(0)).causedBy(notAnInteger);
    }
  }

  final Expression parameter(Token token) {
    return new Expression.Parameter(parameters.next(token.image, offset(token)), offset(token));
  }

  static String symbol(Token operator) {
    return operator.image.equals("!=") ? "<>" : operator.image;
  }

  /// How tightly the operators inside a prefix operator's operand must bind.
  final Precedence prefixOperand(Token operator) {
    return switch (Precedence.ofSymbol(operator.image)) {
      case SUM -> Precedence.SIGN;
      case OTHER -> Precedence.SUM;
      default -> throw syntaxError(operator);
    };
  }

  /// A minus becomes part of a number, so that `-2147483648` is an `integer`.
  static Expression prefix(String symbol, Expression operand, int offset) {
    if (symbol.equals("-") && operand instanceof Expression.Numeral(String text, _)) {
      return new Expression.Numeral(text.startsWith("-") ? text.substring(1) : "-" + text, offset);
    }
    return new Expression.Prefix(symbol, operand, offset);
  }

  static Expression call(String function, List<Expression> arguments, int offset) {
    return new Expression.Call(new Name(function, false, offset), arguments, CallClauses.NONE);
  }

  static Expression escaped(Expression.Infix like, Expression escape) {
    Expression pattern = call("like_escape", List.of(like.right(), escape), escape.offset());
    return new Expression.Infix(like.symbol(), like.left(), pattern, like.offset());
  }

  static List<Expression> subquery(Query query, int offset) {
    return List.of(new Expression.Subquery(query, offset));
  }

  static @Nullable Query soleQuery(List<Expression> list) {
    return list.size() == 1 && list.getFirst() instanceof Expression.Subquery(Query query, _)
        ? query
        : null;
  }

  static Expression in(Expression value, List<Expression> candidates, int offset) {
    return soleQuery(candidates) == null
        ? new Expression.In(value, candidates, offset)
        : quantified(value, "=", false, candidates, offset);
  }

  static Expression quantified(
      Expression value, String symbol, boolean isAll, List<Expression> list, int offset) {
    Query query = soleQuery(list);
    if (query == null) {
      throw SluiceException.unsupported("ANY or ALL over an array").at(offset);
    }
    return new Expression.Quantified(value, symbol, isAll, query, offset);
  }

  /// In a literal, `char` without a length has any length instead of 1.
  static Expression typedLiteral(TypeName type, Expression.Text text) {
    boolean isUnbounded =
        type.modifiers().isEmpty()
            && (type.name().equals("char") || type.name().equals("character"));
    return new Expression.Cast(
        text, isUnbounded ? new TypeName("bpchar", List.of(), type.offset()) : type, type.offset());
  }

  /// Rewrites `interval '3' month` as `interval '3 month'`.
  final Expression.Text withField(Expression.Text amount, Name field) {
    Pattern plain = field.text().equals("second") ? DECIMAL_NUMBER : WHOLE_NUMBER;
    if (at(TO) || at(OPEN) || !plain.matcher(amount.value()).matches()) {
      unsupported("an interval field after anything but a whole number");
    }
    return new Expression.Text(amount.value() + " " + field.text(), amount.offset());
  }

  static Query selectFrom(List<Name> table, List<Name> columns) {
    return Query.Select.of(columns, new FromItem.Table(table));
  }
}
