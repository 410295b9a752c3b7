package io.sluice.bench.random;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Seeded choices.
final class Dice {
  private final SplittableRandom random;
  private int nameCount;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean chance(double share) {
    return random.nextDouble() < share;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  /// From one up to so many.
  <T> List<T> some(int most, Supplier<T> next) {
    return IntStream.rangeClosed(0, below(most)).mapToObj(_ -> next.get()).toList();
  }

  /// Integers are the commonest, as keys are.
  Kind kind() {
    return chance(0.35) ? Kind.INT : pick(Kind.ALL);
  }

  String direction() {
    return pick("", "", " DESC") + pick("", "", "", " NULLS FIRST", " NULLS LAST");
  }

  String newName(String prefix) {
    return prefix + ++nameCount;
  }
}
