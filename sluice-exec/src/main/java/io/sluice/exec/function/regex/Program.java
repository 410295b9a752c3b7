package io.sluice.exec.function.regex;

import com.google.re2j.Pattern;
import io.sluice.data.error.SluiceException;
import io.sluice.exec.function.regex.Term.Anchor;
import io.sluice.exec.function.regex.Term.Greed;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A pattern in RE2's syntax, over one alphabet.
final class Program {
  private final Alphabet alphabet;
  private final StringBuilder source = new StringBuilder();
  private final int[] groupIndexes;
  private final boolean prefersShortest;
  private final Pattern pattern;
  private final Supplier<BitSet> word;
  private volatile @Nullable Pattern bounded;
  private int groupsWritten;
  private boolean seesEnd;

  /// @param word gives the characters of words, as far as the alphabet goes
  Program(Term term, int groups, Alphabet alphabet, Supplier<BitSet> word) {
    this.alphabet = alphabet;
    this.word = word;
    groupIndexes = new int[groups + 1];
    prefersShortest = term.preference() == Greed.SHORTEST;
    write(term, false);
    pattern = compile(source.toString());
  }

  Alphabet alphabet() {
    return alphabet;
  }

  Pattern pattern() {
    return pattern;
  }

  /// The pattern and one more character, so that no match ends at the end of its input.
  Pattern bounded() {
    Pattern known = bounded;
    if (known == null) {
      known = compile("(?:" + source + ")(?s:.)");
      bounded = known;
    }
    return known;
  }

  /// Whether cutting the text short can add a match.
  boolean seesEnd() {
    return seesEnd;
  }

  boolean prefersShortest() {
    return prefersShortest;
  }

  /// RE2's number for a group, which differs where branches were reordered.
  int groupIndex(int group) {
    return groupIndexes[group];
  }

  private Pattern compile(String text) {
    return Pattern.compile(text, prefersShortest ? 0 : Pattern.LONGEST_MATCH);
  }

  /// @param isLazy whether the term is to match as little as it can, whatever it says itself
  private void write(Term term, boolean isLazy) {
    switch (term) {
      case Term.Chars(var set) -> source.append(alphabet.write(set));
      case Anchor anchor -> {
        seesEnd |= anchor != Anchor.TEXT_START && anchor != Anchor.LINE_START;
        source.append(anchor(anchor));
      }
      case Term.Sequence(var terms) -> {
        checkWordAnchors(terms);
        terms.forEach(part -> write(part, isLazy));
      }
      case Term.Choice(var branches) -> {
        // Among equal matches RE2 takes the first branch, and PostgreSQL the longest.
        Comparator<Term> shortFirst = Comparator.comparingLong(Term::longest);
        String separator = "(?:";
        for (Term branch :
            branches.stream().sorted(isLazy ? shortFirst : shortFirst.reversed()).toList()) {
          source.append(separator);
          write(branch, isLazy);
          separator = "|";
        }
        source.append(')');
      }
      case Term.Group(int number, var body) -> {
        groupIndexes[number] = ++groupsWritten;
        source.append('(');
        write(body, isLazy);
        source.append(')');
      }
      case Term.Repeat(var body, int min, int max, var greed) -> {
        boolean isShortest = isLazy || greed == Greed.SHORTEST;
        source.append("(?:");
        write(body, isLazy || isShortest && min == 1 && max == 1);
        source
            .append("){")
            .append(min)
            .append(',')
            .append(max == Term.UNBOUNDED ? "" : Integer.toString(max));
        source.append(isShortest ? "}?" : "}");
      }
    }
  }

  private static String anchor(Anchor anchor) {
    return switch (anchor) {
      case TEXT_START -> "\\A";
      case TEXT_END -> "\\z";
      case LINE_START -> "(?m:^)";
      case LINE_END -> "(?m:$)";
      case WORD_START, WORD_END, WORD_EDGE -> "\\b";
      case NO_WORD_EDGE -> "\\B";
    };
  }

  /// RE2 only knows a word's edge, which is its start if a word character must follow.
  private void checkWordAnchors(List<Term> terms) {
    for (int i = 0; i < terms.size(); i++) {
      boolean isStart = terms.get(i) == Anchor.WORD_START;
      if (isStart || terms.get(i) == Anchor.WORD_END) {
        Term inside =
            new Term.Sequence(isStart ? terms.subList(i + 1, terms.size()) : terms.subList(0, i));
        if (edge(inside, isStart) != Edge.WORD) {
          throw SluiceException.unsupported("\\m or \\M beside what may not be a word character")
              .hint("\\y matches either edge of a word.");
        }
      }
    }
  }

  /// What a match has at one end, from the most certain to the least.
  private enum Edge {
    WORD,
    WORD_OR_NOTHING,
    ANY
  }

  private Edge edge(Term term, boolean atStart) {
    return switch (term) {
      case Term.Chars(var set) -> set.isWithin(word.get()) ? Edge.WORD : Edge.ANY;
      case Term.Choice(var branches) ->
          Collections.max(branches.stream().map(branch -> edge(branch, atStart)).toList());
      case Term.Repeat(var body, int min, _, _) -> {
        Edge edge = edge(body, atStart);
        yield min == 0 && edge == Edge.WORD ? Edge.WORD_OR_NOTHING : edge;
      }
      case Anchor _, Term.Group _, Term.Sequence _ ->
          (atStart ? term.children() : term.children().reversed())
              .stream()
                  .map(part -> edge(part, atStart))
                  .filter(edge -> edge != Edge.WORD_OR_NOTHING)
                  .findFirst()
                  .orElse(Edge.WORD_OR_NOTHING);
    };
  }
}
