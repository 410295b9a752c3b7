package io.sluice.exec.function.regex;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exec.function.regex.Term.Anchor;
import io.sluice.exec.function.regex.Term.Greed;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads PostgreSQL's advanced regular expressions.
final class RegexParser {
  private static final int MAX_LENGTH = 32_000;
  private static final int MAX_TERMS = 32_000;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_GROUPS = 250;
  private static final int MAX_COUNT = 255;
  private static final int MAX_RANGES = 1_000_000;

  private final String pattern;
  private final int limit;
  private Flags flags;
  private int next;
  private int depth;
  private int groups;
  private int ranges;

  /// @param limit the first code point that sets may leave out
  RegexParser(String pattern, String flagLetters, int limit) {
    this.pattern = pattern;
    this.limit = limit;
    flags = Flags.of(flagLetters);
    if (!flags.isLiteral()) {
      flags = Flags.of(flagLetters + leadingOptions());
    }
  }

  Term parse() {
    if (pattern.length() > MAX_LENGTH) {
      throw tooComplex();
    }
    Term term =
        flags.isLiteral()
            ? new Term.Sequence(
                pattern.substring(next).codePoints().mapToObj(this::literal).toList())
            : choice();
    if (!flags.isLiteral() && next < pattern.length()) {
      throw invalid("parentheses () not balanced");
    }

    return term;
  }

  int groups() {
    return groups;
  }

  static SluiceException invalid(String reason) {
    return new SluiceException(
        SqlState.INVALID_REGULAR_EXPRESSION, "invalid regular expression: " + reason);
  }

  static SluiceException tooComplex() {
    return invalid("regular expression is too complex");
  }

  private String leadingOptions() {
    if (take("***=")) {
      return "q";
    }
    take("***:");
    if (!pattern.startsWith("(?", next)
        || next + 2 == pattern.length()
        || !Character.isLetter(pattern.charAt(next + 2))) {
      return "";
    }
    int end = pattern.indexOf(')', next);
    String letters = end < 0 ? "" : pattern.substring(next + 2, end);
    if (!letters.matches("[bceimnpqstwx]+")) {
      throw invalid("invalid embedded option");
    }
    next = end + 1;
    return letters;
  }

  private Term choice() {
    List<Term> branches = new ArrayList<>();
    long size = 0;
    do {
      List<Term> terms = new ArrayList<>();
      for (skipComments(); next < pattern.length() && !isAt("|)"); skipComments()) {
        Term anchor = anchor();
        terms.add(anchor != null ? anchor : quantified(atom()));
        size += terms.getLast().size();
        if (size > MAX_TERMS) {
          throw tooComplex();
        }
      }
      branches.add(new Term.Sequence(terms));
    } while (take("|"));
    return branches.size() == 1 ? branches.getFirst() : new Term.Choice(branches);
  }

  private @Nullable Anchor anchor() {
    if (take("^")) {
      return flags.anchorsAtNewline() ? Anchor.LINE_START : Anchor.TEXT_START;
    } else if (take("$")) {
      return flags.anchorsAtNewline() ? Anchor.LINE_END : Anchor.TEXT_END;
    } else if (take("\\A")) {
      return Anchor.TEXT_START;
    } else if (take("\\Z")) {
      return Anchor.TEXT_END;
    } else if (take("\\m") || take("[[:<:]]")) {
      return Anchor.WORD_START;
    } else if (take("\\M") || take("[[:>:]]")) {
      return Anchor.WORD_END;
    } else if (take("\\y")) {
      return Anchor.WORD_EDGE;
    }
    return take("\\Y") ? Anchor.NO_WORD_EDGE : null;
  }

  private Term atom() {
    if (take("(")) {
      return group();
    } else if (take("[")) {
      return bracket();
    } else if (take(".")) {
      return complement(new BitSet());
    } else if (isAt("*+?") || isAtCount()) {
      throw invalid("quantifier operand invalid");
    }
    BitSet shorthand = shorthand();
    return shorthand != null ? chars(shorthand) : literal(character());
  }

  private Term group() {
    if (take("?=") || take("?!")) {
      throw SluiceException.unsupported("lookahead in a regular expression");
    } else if (take("?<=") || take("?<!")) {
      throw SluiceException.unsupported("lookbehind in a regular expression");
    }
    int number = take("?:") ? 0 : ++groups;
    if (++depth > MAX_DEPTH || groups > MAX_GROUPS) {
      throw tooComplex();
    }
    Term body = choice();
    depth--;
    if (!take(")")) {
      throw invalid("parentheses () not balanced");
    }
    return number == 0 ? body : new Term.Group(number, body);
  }

  private Term quantified(Term atom) {
    skipComments();
    if (isAt("*+?")) {
      char symbol = pattern.charAt(next++);
      return repeat(atom, symbol == '+' ? 1 : 0, symbol == '?' ? 1 : Term.UNBOUNDED, greed());
    } else if (!isAtCount()) {
      return atom;
    }
    next++;
    int min = number(10, 1, 9);
    boolean isRange = take(",");
    int max = !isRange ? min : isAtDigit(next) ? number(10, 1, 9) : Term.UNBOUNDED;
    if (next == pattern.length()) {
      throw invalid("braces {} not balanced");
    }
    if (!take("}") || Math.max(min, max) > MAX_COUNT || max != Term.UNBOUNDED && max < min) {
      throw invalid("invalid repetition count(s)");
    }
    Greed greed = greed();
    return repeat(atom, min, max, isRange ? greed : Greed.NEUTRAL);
  }

  /// A repeated group reports its last round, to which the earlier ones leave as little as they
  /// can.
  private static Term repeat(Term atom, int min, int max, Greed greed) {
    if (min == 0 || max == 1 || !atom.hasGroups()) {
      return new Term.Repeat(atom, min, max, greed);
    }

    Term earlier =
        new Term.Repeat(
            atom.withoutGroups(), min - 1, max == Term.UNBOUNDED ? max : max - 1, greed);
    return new Term.Sequence(List.of(earlier, atom));
  }

  private Greed greed() {
    return take("?") ? Greed.SHORTEST : Greed.LONGEST;
  }

  private Term bracket() {
    boolean isNegated = take("^");
    BitSet members = new BitSet();
    do {
      BitSet named = take("[:") ? namedClass(until(":]")) : shorthand();
      int first = named == null ? bracketCharacter() : -1;
      int last = first;
      if (!pattern.startsWith("-]", next) && take("-")) {
        last = bracketCharacter();
        if (named != null || last < first || isAt("-") && !pattern.startsWith("-]", next)) {
          throw invalid("invalid character range");
        }
      }
      if (named != null) {
        members.or(named);
      } else {
        add(members, first, last);
      }
    } while (!take("]"));
    return isNegated ? complement(members) : chars(members);
  }

  private int bracketCharacter() {
    if (next == pattern.length()) {
      throw invalid("brackets [] not balanced");
    } else if (pattern.startsWith("[:", next)) {
      throw invalid("invalid character range");
    }
    String element = take("[.") ? until(".]") : take("[=") ? until("=]") : null;
    if (element != null && element.codePointCount(0, element.length()) != 1) {
      throw SluiceException.unsupported("a named collating element in a regular expression");
    }
    return element != null ? element.codePointAt(0) : character();
  }

  private BitSet namedClass(String name) {
    boolean isCase = name.equals("upper") || name.equals("lower");
    return CharSet.named(isCase && flags.ignoresCase() ? "alpha" : name, limit);
  }

  /// `\d`, `\s`, `\w` or a complement of one.
  private @Nullable BitSet shorthand() {
    int index =
        isAt("\\") && next + 1 < pattern.length() ? "dswDSW".indexOf(pattern.charAt(next + 1)) : -1;
    if (index < 0) {
      return null;
    }
    next += 2;
    BitSet members = (BitSet) namedClass(List.of("digit", "space", "word").get(index % 3)).clone();
    if (index >= 3) {
      members.flip(0, limit);
    }
    return members;
  }

  private int character() {
    boolean isEscaped = take("\\");
    if (next == pattern.length()) {
      throw invalidEscape();
    }
    int character = pattern.codePointAt(next);
    if (isEscaped && isAtDigit(next)) {
      return octal();
    }
    next += Character.charCount(character);
    if (!isEscaped || character >= CharSet.ASCII || !Character.isLetter(character)) {
      return character;
    }
    int control = "abBefnrtv".indexOf(character);
    return switch (character) {
      case 'c' -> next < pattern.length() ? pattern.charAt(next++) & 0x1F : number(16, 1, 1);
      case 'u' -> number(16, 4, 4);
      case 'U' -> number(16, 8, 8);
      case 'x' -> number(16, 1, 8);
      default -> {
        if (control < 0) {
          throw invalidEscape();
        }
        yield "\007\b\\\033\f\n\r\t\013".charAt(control);
      }
    };
  }

  /// Digits are octal unless they could be the number of a group.
  private int octal() {
    int start = next;
    if (!isAt("0")) {
      int group = number(10, 1, 6);
      if (group <= groups) {
        throw SluiceException.unsupported("a back-reference in a regular expression");
      } else if (group < 10) {
        throw invalid("invalid backreference number");
      }
    }
    next = start;
    return number(8, 1, isAt("0123") ? 3 : 2);
  }

  private int number(int radix, int minDigits, int maxDigits) {
    int start = next;
    while (next < Math.min(pattern.length(), start + maxDigits)
        && pattern.charAt(next) < CharSet.ASCII
        && Character.digit(pattern.charAt(next), radix) >= 0) {
      next++;
    }
    if (next - start < minDigits) {
      throw invalidEscape();
    }
    return (int) Math.min(Long.parseLong(pattern, start, next, radix), CharSet.UNICODE);
  }

  private Term literal(int character) {
    BitSet members = new BitSet();
    add(members, character, character);
    boolean isExact = character < CharSet.ASCII && members.cardinality() == 1;
    return isExact ? new Term.Chars(new CharSet(members, character)) : chars(members);
  }

  private void add(BitSet members, int first, int last) {
    members.set(Math.min(first, limit), Math.min(last + 1, limit));
    if (flags.ignoresCase()) {
      CharSet.addCases(members, first, last);
    }
  }

  private Term complement(BitSet members) {
    members.flip(0, limit);
    if (flags.stopsAtNewline()) {
      members.clear('\n');
    }
    return chars(members);
  }

  private Term chars(BitSet members) {
    CharSet set = new CharSet(members.get(0, limit));
    ranges += set.edges().length / 2;
    if (ranges > MAX_RANGES) {
      throw tooComplex();
    }
    return new Term.Chars(set);
  }

  private void skipComments() {
    while (next < pattern.length()) {
      boolean isRemark = take("(?#");
      if (isRemark || flags.isExpanded() && take("#")) {
        int end = pattern.indexOf(isRemark ? ')' : '\n', next);
        next = end < 0 ? pattern.length() : end + 1;
      } else if (flags.isExpanded() && Character.isWhitespace(pattern.charAt(next))) {
        next++;
      } else {
        return;
      }
    }
  }

  private String until(String closer) {
    int start = next;
    int end = pattern.indexOf(closer, start);
    if (end < 0) {
      throw invalid("brackets [] not balanced");
    }
    next = end + closer.length();
    return pattern.substring(start, end);
  }

  private boolean take(String text) {
    boolean isThere = pattern.startsWith(text, next);
    next += isThere ? text.length() : 0;
    return isThere;
  }

  private boolean isAt(String anyOf) {
    return next < pattern.length() && anyOf.indexOf(pattern.charAt(next)) >= 0;
  }

  private boolean isAtCount() {
    return isAt("{") && isAtDigit(next + 1);
  }

  private boolean isAtDigit(int index) {
    return index < pattern.length() && pattern.charAt(index) >= '0' && pattern.charAt(index) <= '9';
  }

  private static SluiceException invalidEscape() {
    return invalid("invalid escape \\ sequence");
  }
}
