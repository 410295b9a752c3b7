package io.sluice.exec.function.regex;

import io.sluice.data.error.SluiceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// The symbols that RE2 sees, one `char` for each character of the text.
///
/// ASCII stands for itself. In other text, the characters that a pattern cannot tell apart share a
/// symbol. If the pattern looks for words, letters of every script get ASCII letters as symbols,
/// since RE2's `\b` knows no others.
final class Alphabet {
  private static final String WORD_SYMBOLS =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  private static final int FIRST_OTHER_SYMBOL = 0x100;
  private static final int MAX_STEPS = 50_000_000;

  static final Alphabet ASCII =
      new Alphabet(
          IntStream.rangeClosed(0, CharSet.ASCII).toArray(),
          IntStream.range(0, CharSet.ASCII).toArray());

  /// The code points from each start to the next have one symbol.
  private final int[] starts;

  private final int[] symbols;

  private Alphabet(int[] starts, int[] symbols) {
    this.starts = starts;
    this.symbols = symbols;
  }

  static Alphabet of(Term pattern) {
    List<CharSet> sets = new ArrayList<>();
    BitSet newline = new BitSet();
    newline.set('\n');
    sets.add(new CharSet(newline));
    BitSet word = collect(pattern, sets) ? CharSet.named("word", CharSet.UNICODE) : new BitSet();
    sets.add(new CharSet(word));
    int[] starts =
        IntStream.concat(
                IntStream.of(0, CharSet.UNICODE),
                sets.stream().flatMapToInt(set -> Arrays.stream(set.edges())))
            .distinct()
            .sorted()
            .toArray();
    if ((long) starts.length * sets.size() > MAX_STEPS) {
      throw RegexParser.tooComplex();
    }
    Alphabet alphabet = new Alphabet(starts, new int[starts.length - 1]);
    alphabet.separate(sets);
    alphabet.name(word);
    return alphabet;
  }

  int symbol(int codePoint) {
    int found = Arrays.binarySearch(starts, codePoint);
    return symbols[found >= 0 ? found : -found - 2];
  }

  /// A set as a character class in RE2's syntax.
  String write(CharSet set) {
    BitSet members = new BitSet();
    ranges(set).forEach(range -> members.set(symbols[range]));
    int[] edges = new CharSet(members).edges();
    StringBuilder out = new StringBuilder(edges.length == 0 ? "[^\\x00-\\x{10ffff}" : "[");
    for (int i = 0; i < edges.length; i += 2) {
      out.append("\\x{").append(Integer.toHexString(edges[i])).append("}-\\x{");
      out.append(Integer.toHexString(edges[i + 1] - 1)).append('}');
    }
    return out.append(']').toString();
  }

  /// Returns whether the pattern looks for the edges of words.
  private static boolean collect(Term term, List<CharSet> sets) {
    if (term instanceof Term.Chars(CharSet set)) {
      sets.add(set);
    }
    boolean seesWords =
        term instanceof Term.Anchor anchor && anchor.compareTo(Term.Anchor.WORD_START) >= 0;
    for (Term child : term.children()) {
      seesWords |= collect(child, sets);
    }
    return seesWords;
  }

  /// Numbers the ranges so that two have the same number if they are in the same sets.
  private void separate(List<CharSet> sets) {
    int used = 1;
    for (CharSet set : sets) {
      Map<Integer, Integer> renumbered = new HashMap<>();
      int first = used;
      ranges(set)
          .forEach(
              range ->
                  symbols[range] =
                      renumbered.computeIfAbsent(symbols[range], _ -> first + renumbered.size()));
      used += renumbered.size();
    }
  }

  private void name(BitSet word) {
    Map<Integer, Integer> ofWords = new HashMap<>();
    Map<Integer, Integer> ofOthers = new HashMap<>();
    for (int range = 0; range < symbols.length; range++) {
      if (starts[range] == '\n') {
        symbols[range] = '\n';
      } else if (word.get(starts[range])) {
        int index = ofWords.computeIfAbsent(symbols[range], _ -> ofWords.size());
        if (index == WORD_SYMBOLS.length()) {
          throw SluiceException.unsupported(
              "a word boundary beside over 62 different letters, in text that is not ASCII,");
        }
        symbols[range] = WORD_SYMBOLS.charAt(index);
      } else {
        symbols[range] =
            FIRST_OTHER_SYMBOL + ofOthers.computeIfAbsent(symbols[range], _ -> ofOthers.size());
        if (symbols[range] == Character.MIN_SURROGATE) {
          throw RegexParser.tooComplex();
        }
      }
    }
  }

  private IntStream ranges(CharSet set) {
    int[] edges = set.edges();
    return IntStream.range(0, edges.length / 2)
        .flatMap(
            i ->
                IntStream.range(
                    Arrays.binarySearch(starts, edges[2 * i]),
                    Arrays.binarySearch(starts, edges[2 * i + 1])));
  }
}
