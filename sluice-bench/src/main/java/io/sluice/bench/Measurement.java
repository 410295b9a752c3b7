package io.sluice.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What was seen of one case.
final class Measurement {
  /// The runs of one engine under one set of settings.
  record Series(String title, long firstNanos, List<Long> warmNanos) {
    double medianNanos() {
      List<Long> sorted = warmNanos.stream().sorted().toList();
      return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2.0;
    }
  }

  final Case subject;

  /// Sluice's comes first, and then those that it is timed against. Empty if the case failed.
  final List<Series> series = new ArrayList<>();

  /// Sluice's, from every run of a query, or from the check after a write's last run.
  final List<Answer> answers = new ArrayList<>();

  /// What EXPLAIN ANALYZE said of the case's CTEs.
  final List<String> planFacts = new ArrayList<>();

  @Nullable String fault;

  Measurement(Case subject) {
    this.subject = subject;
  }

  /// The fastest of the others.
  Optional<Series> baseline() {
    return series.stream().skip(1).min(Comparator.comparingDouble(Series::medianNanos));
  }

  /// Above 1 where Sluice is the faster.
  Optional<Double> ratio() {
    return baseline().map(baseline -> baseline.medianNanos() / series.getFirst().medianNanos());
  }
}
