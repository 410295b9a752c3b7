package io.sluice.exec.function.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SessionClock;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RegexTest {
  private static Arguments arguments(Runnable checkpoint, String... texts) {
    TextVectorBuilder builder = new TextVectorBuilder(SqlType.TEXT, Allocator.HEAP, texts.length);
    Arrays.stream(texts).forEach(builder::appendValue);
    return new Arguments(
        new Vector[] {builder.build()},
        List.of(SqlType.TEXT),
        SqlType.TEXT,
        texts.length,
        Allocator.HEAP,
        SessionClock.UTC,
        checkpoint);
  }

  private static Search search(String text, String pattern, Runnable checkpoint) {
    Search search = new Search(arguments(checkpoint, text));
    search.open(0, new Regex(pattern, ""));
    return search;
  }

  /// In these patterns the JDK's first match is also the longest.
  @Test
  void findsWhatTheJdkFindsInRowsOfMixedScripts() {
    Random random = new Random(1);
    List<String> letters = List.of("a", "b", "é", "Ж", "😀", " ", "-", "7");
    String[] texts = new String[500];
    Arrays.setAll(
        texts,
        _ ->
            random
                .ints(random.nextInt(30), 0, letters.size())
                .mapToObj(letters::get)
                .collect(Collectors.joining()));
    Search search = new Search(arguments(() -> {}, texts));
    for (String pattern :
        List.of("\\w+", "\\yab?\\y", "[^a ]+7", "a.b", "^é*", "\\W\\Y", "Ж+$", "ab")) {
      Regex regex = new Regex(pattern, "");
      Pattern model =
          Pattern.compile(
              pattern.replace("\\y", "\\b").replace("\\Y", "\\B"), Pattern.UNICODE_CHARACTER_CLASS);
      for (int row = 0; row < texts.length; row++) {
        List<String> found = new ArrayList<>();
        search.open(row, regex);
        while (search.next()) {
          ByteBuilder out = new ByteBuilder(Allocator.HEAP, 8);
          search.copy(search.start(0), search.end(0), out);
          found.add(out.toString());
        }
        assertThat(found)
            .as(pattern + " in " + texts[row])
            .isEqualTo(model.matcher(texts[row]).results().map(match -> match.group()).toList());
      }
    }
  }

  @Test
  void aPatternThatWouldBacktrackTakesFewSteps() {
    AtomicInteger checkpoints = new AtomicInteger();
    assertThat(search("a".repeat(20_000) + "!", "^(a+)+$", checkpoints::incrementAndGet).hasMatch())
        .isFalse();
    assertThat(checkpoints).hasValue(0);
  }

  @Test
  void quadraticGlobalMatchingCanBeCancelled() {
    Search search =
        search(
            "a".repeat(200_000),
            "a*b|a",
            () -> {
              throw new CancellationException();
            });
    assertThatThrownBy(() -> search.next(Long.MAX_VALUE)).isInstanceOf(CancellationException.class);
  }

  @Test
  void refusesPatternsThatAreTooLarge() {
    for (String pattern :
        List.of(
            "((a{255}){255}){255}",
            "(".repeat(5000),
            "a".repeat(40_000),
            "(a)".repeat(300),
            "(".repeat(90) + "a" + "){2}".repeat(90))) {
      assertThatThrownBy(() -> new Regex(pattern, "")).hasMessageContaining("too complex");
    }
    assertThatThrownBy(() -> search("é", "\\w".repeat(5000), () -> {}))
        .hasMessageContaining("too complex");
    assertThat(search("a".repeat(300), "^(?:a{0,255}){20}$", () -> {}).hasMatch()).isTrue();
  }

  @Test
  void namesWhatItCannotMatch() {
    Map.of(
            "(a)\\1",
            "back-reference",
            "a(?=b)",
            "lookahead",
            "(?<!a)b",
            "lookbehind",
            "\\m.",
            "\\m")
        .forEach(
            (pattern, feature) ->
                assertThatThrownBy(() -> new Regex(pattern, ""))
                    .hasMessageContaining(feature)
                    .hasMessageEndingWith("is not supported"));
  }

  /// Only RE2 searches a text that is not ASCII, and no pattern here tells the two last letters
  /// apart.
  @Test
  void asciiTextMatchesAsInRe2() {
    Random random = new Random(2);
    for (int round = 0; round < 3000; round++) {
      String pattern =
          (random.nextInt(4) == 0 ? "^" : "")
              + pattern(random, 2)
              + (random.nextInt(6) == 0 ? ".$" : "");
      int groups = (int) pattern.chars().filter(letter -> letter == '(').count();
      String text =
          random
              .ints(random.nextInt(round % 50 == 0 ? 400 : 12), 'a', 'd')
              .mapToObj(Character::toString)
              .collect(Collectors.joining());
      assertThat(spans(text + "z", pattern, groups))
          .as(pattern + " in " + text)
          .isEqualTo(spans(text + "é", pattern, groups));
    }
  }

  private static String pattern(Random random, int depth) {
    List<String> atoms = List.of("a", "b", "c", ".", "[ab]", "[^a]");
    List<String> quantifiers = List.of("", "", "*", "+", "?", "{2}", "{1,3}");
    StringBuilder pattern = new StringBuilder();
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      if (depth > 0 && random.nextInt(3) == 0) {
        pattern.append('(').append(pattern(random, depth - 1));
        pattern.append(random.nextBoolean() ? "" : "|" + pattern(random, depth - 1));
        pattern.append(random.nextBoolean() ? ")" : ")?");
      } else {
        pattern.append(atoms.get(random.nextInt(atoms.size())));
        pattern.append(quantifiers.get(random.nextInt(quantifiers.size())));
      }
    }
    return pattern.toString();
  }

  private static List<String> spans(String text, String pattern, int groups) {
    Search search = search(text, pattern, () -> {});
    List<String> spans = new ArrayList<>();
    while (search.next()) {
      for (int group = 0; group <= groups; group++) {
        spans.add("%d: %d to %d".formatted(group, search.start(group), search.end(group)));
      }
    }
    return spans;
  }
}
