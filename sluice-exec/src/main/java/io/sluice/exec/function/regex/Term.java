package io.sluice.exec.function.regex;

import java.util.List;

/// A part of a parsed pattern.
sealed interface Term {
  int UNBOUNDED = -1;

  enum Greed {
    LONGEST,
    SHORTEST,
    NEUTRAL
  }

  /// One character of a set.
  record Chars(CharSet set) implements Term {}

  record Sequence(List<Term> terms) implements Term {}

  record Choice(List<Term> branches) implements Term {}

  record Group(int number, Term body) implements Term {}

  record Repeat(Term body, int min, int max, Greed greed) implements Term {}

  enum Anchor implements Term {
    TEXT_START,
    TEXT_END,
    LINE_START,
    LINE_END,
    WORD_START,
    WORD_END,
    WORD_EDGE,
    NO_WORD_EDGE
  }

  default List<Term> children() {
    return switch (this) {
      case Chars _, Anchor _ -> List.of();
      case Sequence(var terms) -> terms;
      case Choice(var branches) -> branches;
      case Group(_, var body) -> List.of(body);
      case Repeat(var body, _, _, _) -> List.of(body);
    };
  }

  default boolean hasGroups() {
    return this instanceof Group || children().stream().anyMatch(Term::hasGroups);
  }

  default Term withoutGroups() {
    List<Term> parts = children().stream().map(Term::withoutGroups).toList();
    return switch (this) {
      case Chars _, Anchor _ -> this;
      case Sequence _, Group _ -> new Sequence(parts);
      case Choice _ -> new Choice(parts);
      case Repeat(_, int min, int max, var greed) -> new Repeat(parts.getFirst(), min, max, greed);
    };
  }

  /// The first quantifier or alternation decides for the whole.
  default Greed preference() {
    if (this instanceof Choice) {
      return Greed.LONGEST;
    }
    if (this instanceof Repeat repeat && (repeat.greed() != Greed.NEUTRAL || repeat.max() == 0)) {
      return repeat.max() == 0 ? Greed.NEUTRAL : repeat.greed();
    }
    return children().stream()
        .map(Term::preference)
        .filter(greed -> greed != Greed.NEUTRAL)
        .findFirst()
        .orElse(Greed.NEUTRAL);
  }

  /// The number of terms once counted repeats are written out, up to [Integer#MAX_VALUE].
  default long size() {
    long size = 1 + children().stream().mapToLong(Term::size).sum();
    long copies =
        this instanceof Repeat repeat ? Math.max(1, Math.max(repeat.min(), repeat.max())) : 1;
    return Math.min(size * copies, Integer.MAX_VALUE);
  }

  /// The most characters that it matches, up to [Integer#MAX_VALUE].
  default long longest() {
    long length =
        switch (this) {
          case Chars _ -> 1;
          case Choice(var branches) -> branches.stream().mapToLong(Term::longest).max().orElse(0);
          case Repeat(var body, _, int max, _) ->
              body.longest() * (max == UNBOUNDED ? Integer.MAX_VALUE : max);
          case Anchor _, Sequence _, Group _ -> children().stream().mapToLong(Term::longest).sum();
        };
    return Math.min(length, Integer.MAX_VALUE);
  }
}
