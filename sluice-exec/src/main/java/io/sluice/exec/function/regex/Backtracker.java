package io.sluice.exec.function.regex;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/// Matches a simple pattern in ASCII text by trying every way, which for most takes a fraction of
/// RE2's time. It gives up after some steps for each character, so no text can make it slow.
///
/// Like the [Program], it takes the longest of the leftmost matches, and among equals the first.
final class Backtracker {
  private static final int MAX_TERMS = 200;
  private static final int STEPS_PER_CHARACTER = 16;
  private static final int SPARE_STEPS = 256;

  /// The rest of a pattern. It returns whether the search is over.
  @FunctionalInterface
  private interface Rest {
    boolean tryAt(Attempt attempt, int at);
  }

  /// One task's search. Positions count from the start of the text.
  static final class Attempt {
    private byte[] bytes = {};
    private int first;
    private int limit;
    private long stepsLeft;
    private int[] open = {};
    private int[] best = {};

    void open(byte[] text, int start, int end) {
      bytes = text;
      first = start;
      limit = end;
      stepsLeft = SPARE_STEPS + (long) STEPS_PER_CHARACTER * (end - start);
    }

    boolean hasGivenUp() {
      return stepsLeft < 0;
    }

    /// -1 for a group that took no part.
    int start(int group) {
      return best[2 * group] < 0 ? -1 : best[2 * group] - first;
    }

    int end(int group) {
      return best[2 * group] < 0 ? -1 : best[2 * group + 1] - first;
    }
  }

  private final int groups;
  private final boolean isAnchored;
  private final Rest whole;

  private Backtracker(Term term, int groups) {
    this.groups = groups;
    isAnchored =
        term instanceof Term.Sequence(var terms)
            && !terms.isEmpty()
            && terms.getFirst() == Term.Anchor.TEXT_START;
    whole = compile(term, Backtracker::accept, true);
  }

  /// Null unless the pattern is simple.
  static @Nullable Backtracker of(Term term, int groups) {
    return term.size() <= MAX_TERMS && isSimple(term) ? new Backtracker(term, groups) : null;
  }

  /// The answer only counts if the attempt has not given up.
  boolean find(Attempt attempt, int from) {
    if (attempt.open.length != 2 * groups + 2) {
      attempt.open = new int[2 * groups + 2];
      attempt.best = new int[2 * groups + 2];
    }
    Arrays.fill(attempt.open, -1);
    attempt.best[1] = -1;
    int last = isAnchored ? attempt.first : attempt.limit;
    for (int at = attempt.first + from;
        at <= last && attempt.best[1] < 0 && !attempt.hasGivenUp();
        at++) {
      attempt.open[0] = at;
      whole.tryAt(attempt, at);
    }
    return attempt.best[1] >= 0;
  }

  private static boolean accept(Attempt attempt, int at) {
    if (at > attempt.best[1]) {
      attempt.open[1] = at;
      System.arraycopy(attempt.open, 0, attempt.best, 0, attempt.open.length);
    }
    return at == attempt.limit;
  }

  private static boolean isSimple(Term term) {
    return switch (term) {
      case Term.Anchor anchor -> anchor == Term.Anchor.TEXT_START || anchor == Term.Anchor.TEXT_END;
      case Term.Repeat(var body, _, int max, var greed) ->
          greed != Term.Greed.SHORTEST
              && (body instanceof Term.Chars || max == 1 && isSimple(body));
      default -> term.children().stream().allMatch(Backtracker::isSimple);
    };
  }

  /// @param isLast whether the rest matches anywhere, and takes no character
  private static Rest compile(Term term, Rest rest, boolean isLast) {
    return switch (term) {
      case Term.Chars(var set) -> {
        boolean[] members = members(set);
        yield (attempt, at) ->
            at < attempt.limit && members[attempt.bytes[at]] && rest.tryAt(attempt, at + 1);
      }
      case Term.Anchor anchor ->
          (attempt, at) ->
              at == (anchor == Term.Anchor.TEXT_START ? attempt.first : attempt.limit)
                  && rest.tryAt(attempt, at);
      case Term.Sequence(var terms) -> {
        Rest chain = rest;
        for (int i = terms.size() - 1; i >= 0; i--) {
          chain = compile(terms.get(i), chain, isLast && i == terms.size() - 1);
        }
        yield chain;
      }
      case Term.Choice(var branches) ->
          branches.stream()
              .sorted(Comparator.comparingLong(Term::longest).reversed())
              .map(branch -> compile(branch, rest, isLast))
              .reduce(Backtracker::either)
              .orElse(rest);
      case Term.Group(int number, var body) ->
          marking(2 * number, compile(body, marking(2 * number + 1, rest), isLast));
      case Term.Repeat(Term.Chars(var set), int min, int max, _) ->
          run(members(set), min, max == Term.UNBOUNDED ? Integer.MAX_VALUE : max, rest, isLast);
      case Term.Repeat(var body, int min, _, _) ->
          min == 0 ? either(compile(body, rest, isLast), rest) : compile(body, rest, isLast);
    };
  }

  private static Rest either(Rest first, Rest second) {
    return (attempt, at) ->
        --attempt.stepsLeft < 0 || first.tryAt(attempt, at) || second.tryAt(attempt, at);
  }

  private static Rest marking(int edge, Rest rest) {
    return (attempt, at) -> {
      attempt.open[edge] = at;
      boolean isOver = rest.tryAt(attempt, at);
      attempt.open[edge] = -1;
      return isOver;
    };
  }

  private static Rest run(boolean[] members, int min, int max, Rest rest, boolean isLast) {
    return (attempt, at) -> {
      byte[] bytes = attempt.bytes;
      int end = at;
      for (int limit = at + Math.min(max, attempt.limit - at);
          end < limit && members[bytes[end]]; ) {
        end++;
      }
      attempt.stepsLeft -= end - at;
      for (int least = Math.max(at + min, isLast ? end : 0); end >= least; end--) {
        if (attempt.hasGivenUp() || rest.tryAt(attempt, end)) {
          return true;
        }
      }
      return false;
    };
  }

  private static boolean[] members(CharSet set) {
    boolean[] members = new boolean[CharSet.ASCII];
    for (int i = 0; i < set.edges().length; i += 2) {
      Arrays.fill(
          members,
          Math.min(set.edges()[i], members.length),
          Math.min(set.edges()[i + 1], members.length),
          true);
    }
    return members;
  }
}
