package io.sluice.sql.parse;

import static io.sluice.sql.parse.GrammarConstants.QUOTED_IDENTIFIER;
import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.CallClauses;
import io.sluice.sql.syntax.Excerpt;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Nesting;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.TypeName;
import io.sluice.sql.syntax.WrittenHint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Builds the pieces of the syntax tree that take more than a constructor call.
abstract class ParserSupport extends SelectInto {
  /// With more, the syntax tree and the plan would take gigabytes.
  private static final int MAX_EXPRESSIONS = 5_000_000;

  private static final List<String> DAY_TO_SECOND = List.of("day", "hour", "minute", "second");

  private final Nesting nesting = new Nesting();
  private final ParameterNumbers parameters = new ParameterNumbers();
  private String source = "";
  private int fixedOffset = -1;
  private int expressions;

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

  final Excerpt excerpt(Token first, Token last) {
    Map<Integer, Integer> nameEnds = new HashMap<>();
    int start = first.beginColumn;
    boolean continues = false;
    for (Token token = first; token != last.next; token = token.next) {
      boolean joins = token.kind == GrammarConstants.DOT || word(token).equals("uescape");
      start = continues || joins ? start : token.beginColumn;
      continues = joins;
      nameEnds.put(start, token.endColumn);
    }
    return new Excerpt(source(first, last), first.beginColumn, nameEnds);
  }

  /// The hints in the comments between a token that has been taken and the next to come.
  final List<WrittenHint> hintsAfter(Token first) {
    List<WrittenHint> hints = new ArrayList<>();
    for (Token word = first; word != getToken(1); word = word.next) {
      int end = word.next.kind == GrammarConstants.EOF ? source.length() : word.next.beginColumn;
      hints.addAll(HintParser.parse(source.substring(word.endColumn, end), offset(first)));
    }
    return hints;
  }

  final void enter() {
    nesting.enter(1, nextOffset());
    if (++expressions > MAX_EXPRESSIONS) {
      throw new SluiceException(
              SqlState.STATEMENT_TOO_COMPLEX,
              "statement is too complex: it has more than " + MAX_EXPRESSIONS + " expressions")
          .hint("Load that many values with COPY.")
          .at(nextOffset());
    }
  }

  /// Each operator of a chain puts those before it one level down.
  final void reach(int chained) {
    nesting.reach(chained, nextOffset());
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
      return new Name(Name.cut(word(token)), false, offset(token));
    }
    String quoted = token.image.substring(token.image.indexOf('"') + 1, token.image.length() - 1);
    if (quoted.isEmpty()) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "zero-length delimited identifier")
          .at(offset(token));
    }
    String text = withUnicodeEscapes(token, quoted.replace("\"\"", "\""));
    return new Name(Name.cut(text), true, offset(token));
  }

  /// Decodes the text of a token that starts with `U&`, and takes any `UESCAPE` after it.
  private String withUnicodeEscapes(Token token, String text) {
    if (!token.image.regionMatches(true, 0, "u&", 0, 2)) {
      return text;
    }
    String escape = "\\";
    if (atAnyWord("uescape")) {
      getNextToken();
      if (!at(GrammarConstants.STRING)) {
        throw syntaxError();
      }
      escape = Strings.decode(getNextToken().image);
    }
    try {
      return Strings.decodeUnicode(text, escape);
    } catch (SluiceException malformed) {
      throw malformed.at(offset(token));
    }
  }

  /// A name as built-in functions and types are looked up, which all belong to `pg_catalog`.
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
      return withUnicodeEscapes(token, text);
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

  static Expression named(Expression call, List<Name> written) {
    Expression.Call bare = (Expression.Call) call;
    return new Expression.Call(bare.name(), bare.arguments(), bare.clauses(), written);
  }

  static Expression escaped(Expression.Infix like, Expression escape) {
    Expression pattern = call("like_escape", List.of(like.right(), escape), escape.offset());
    return new Expression.Infix(like.symbol(), like.left(), pattern, like.offset());
  }

  static Expression similar(
      Expression value, Expression pattern, @Nullable Expression escape, int offset) {
    List<Expression> arguments = escape == null ? List.of(pattern) : List.of(pattern, escape);
    return new Expression.Infix(
        "~", value, call("similar_to_escape", arguments, pattern.offset()), offset);
  }

  /// For a row, `IS NOT NULL` is more than the opposite of `IS NULL`.
  static Expression negatedTest(Expression test) {
    return test instanceof Expression.IsNull(Expression operand, _, int offset)
        ? new Expression.IsNull(operand, true, offset)
        : new Expression.Not(test, test.offset());
  }

  /// A lone `FOR` is a length, never a pattern's escape.
  static List<Expression> substringBounds(
      @Nullable Expression start, @Nullable Expression length, int offset) {
    if (start == null) {
      TypeName integer = new TypeName("int4", List.of(), offset);
      return List.of(
          new Expression.Numeral("1", offset),
          new Expression.Cast(requireNonNull(length), integer, offset));
    }
    return length == null ? List.of(start) : List.of(start, length);
  }

  static Expression overlaps(Expression.Row left, Expression.Row right, int offset) {
    List<Expression> ends = new ArrayList<>();
    for (Expression.Row period : List.of(left, right)) {
      if (period.fields().size() != 2) {
        throw new SluiceException(SqlState.SYNTAX_ERROR, "each side of OVERLAPS needs two values")
            .at(period.offset());
      }
      ends.addAll(period.fields());
    }
    return call("overlaps", ends, offset);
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
    if (query != null) {
      return new Expression.Quantified(value, symbol, isAll, query, offset);
    }
    if (list.size() > 1) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "ANY and ALL take an array or a subquery")
          .hint("Write a list as ARRAY[...].")
          .at(list.get(1).offset());
    }
    return new Expression.QuantifiedArray(value, symbol, isAll, list.getFirst(), offset);
  }

  /// In a literal, `char` without a length has any length instead of 1.
  static Expression typedLiteral(TypeName type, Expression.Text text) {
    boolean isUnbounded =
        type.modifiers().isEmpty()
            && (type.name().equals("char") || type.name().equals("character"));
    return new Expression.Cast(
        text, isUnbounded ? new TypeName("bpchar", List.of(), type.offset()) : type, type.offset());
  }

  /// In quotes, `char` is a type of PostgreSQL's catalog.
  static String typeWord(Name name) {
    return name.isQuoted() && name.text().equals("char") ? "\"char\"" : name.text();
  }

  static String clockType(String function) {
    return function.startsWith("local") ? function.substring("local".length()) : "timestamptz";
  }

  final void checkFieldRange(String first, String last) {
    boolean isRange =
        DAY_TO_SECOND.contains(first)
            ? DAY_TO_SECOND.indexOf(last) > DAY_TO_SECOND.indexOf(first)
            : first.equals("year") && last.equals("month");
    if (!isRange) {
      throw syntaxError(getToken(0));
    }
  }

  static void checkOperatorSchema(Name schema) {
    if (!schema.text().equals("pg_catalog")) {
      throw new SluiceException(
              SqlState.UNDEFINED_FUNCTION, "schema \"" + schema.text() + "\" has no operators")
          .at(schema.offset());
    }
  }

  static Query selectFrom(List<Name> table, List<Name> columns) {
    return Query.Select.of(columns, new FromItem.Table(table));
  }
}
