package io.sluice.exec.function.regex;

import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// A set of code points below a limit.
final class CharSet {
  static final int ASCII = 128;
  static final int UNICODE = Character.MAX_CODE_POINT + 1;

  /// No later character has a letter case.
  private static final int END_OF_CASES = 0x1F000;

  private static final Map<String, BitSet> CLASSES = new ConcurrentHashMap<>();

  /// Each range's first member, and the first code point after it.
  private final int[] edges;

  private final int literal;

  CharSet(BitSet members) {
    this(members, -1);
  }

  CharSet(BitSet members, int literal) {
    this.literal = literal;
    IntStream.Builder found = IntStream.builder();
    for (int start = members.nextSetBit(0); start >= 0; ) {
      int end = members.nextClearBit(start);
      found.add(start).add(end);
      start = members.nextSetBit(end);
    }
    edges = found.build().toArray();
  }

  int[] edges() {
    return edges;
  }

  /// The ASCII character that the pattern names, if no other text matches; otherwise -1.
  int literal() {
    return literal;
  }

  boolean isWithin(BitSet others) {
    for (int i = 0; i < edges.length; i += 2) {
      if (others.nextClearBit(edges[i]) < edges[i + 1]) {
        return false;
      }
    }
    return true;
  }

  /// Adds the upper and the lower case of each character in a range.
  static void addCases(BitSet members, int first, int last) {
    for (int character = first; character <= Math.min(last, END_OF_CASES); character++) {
      members.set(Character.toLowerCase(character));
      members.set(Character.toUpperCase(character));
    }
  }

  /// The members of `[:name:]`, which nobody may change.
  static BitSet named(String name, int limit) {
    IntPredicate test = test(name);
    return CLASSES.computeIfAbsent(
        name + limit,
        _ -> {
          BitSet members = new BitSet();
          IntStream.range(0, limit).filter(test).forEach(members::set);
          return members;
        });
  }

  private static IntPredicate test(String name) {
    return switch (name) {
      case "alpha" -> Character::isAlphabetic;
      case "digit" -> c -> c >= '0' && c <= '9';
      case "alnum" -> test("alpha").or(test("digit"));
      case "word" -> test("alnum").or(c -> c == '_');
      case "upper" -> Character::isUpperCase;
      case "lower" -> Character::isLowerCase;
      case "space" -> c -> Character.isSpaceChar(c) || c >= '\t' && c <= '\r' || c == 0x85;
      case "blank" -> c -> c == ' ' || c == '\t';
      case "cntrl" -> Character::isISOControl;
      case "ascii" -> c -> c < ASCII;
      case "xdigit" -> c -> c < ASCII && Character.digit(c, 16) >= 0;
      case "graph" -> test("print").and(test("space").negate());
      case "print" ->
          c -> Character.isDefined(c) && !Character.isISOControl(c) && c != 0x2028 && c != 0x2029;
      case "punct" ->
          c -> Character.getType(c) >= Character.DASH_PUNCTUATION && !Character.isAlphabetic(c);
      default -> throw RegexParser.invalid("invalid character class");
    };
  }
}
