package io.sluice.exec.query;

import io.sluice.plan.JoinTerms;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.Size;
import io.sluice.plan.JoinTerms.Way;
import io.sluice.plan.Tuning;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;

/// Says how much of a join's inputs must be seen before its way can be chosen.
record WayChoice(JoinTerms terms, Tuning tuning) {
  /// A filter that lets fewer rows pass is worth waiting for.
  private static final double PROMISING_FILTER = 0.5;

  /// The steps in which sizes are tried.
  private static final double STEP = 1.25;

  private static final double SMALLEST_BYTES = 16;

  /// So few bytes are held on one node even if they are all of the input.
  private static final double CHEAP_BYTES = 1 << 20;

  /// The bytes of the build side that each node holds at most.
  double buildCap() {
    Size probe = terms.probe().size();
    double beyondLimit = STEP * (double) terms.broadcastLimit();
    return capFor(
        settledFrom(
            beyondLimit,
            bytes ->
                DoubleStream.of(probe.least(), probe.likely(), probe.most())
                    .allMatch(
                        probeBytes ->
                            terms
                                .choose(probeBytes, bytes)
                                .equals(terms.choose(probeBytes, beyondLimit)))));
  }

  /// Whether the probe side should start before the build side moves. That has a price: its scans
  /// cannot wait for the join's filter.
  boolean measuresProbe(double buildBytes) {
    Size probe = terms.probe().size();
    Way favoured = terms.choose(probe.likely(), buildBytes);
    double copiedRows = buildBytes / terms.build().size().rowBytes() * (tuning.nodeCount() - 1);
    if (favoured.build() == Move.BROADCAST && copiedRows <= (double) tuning.streamMinRows()) {
      return false;
    }
    boolean couldChange =
        !favoured.equals(terms.choose(probe.least(), buildBytes))
            || !favoured.equals(terms.choose(probe.most(), buildBytes));
    return couldChange && (probe.isGuess() || terms.passingShare(buildBytes) > PROMISING_FILTER);
  }

  /// The bytes of the probe side that each node holds at most.
  double probeCap(double buildBytes) {
    Size probe = terms.probe().size();
    Way ifLargest = terms.choose(probe.most(), buildBytes);
    // Holding rows that would not move at all costs more than checking a sound estimate is worth.
    boolean trustsEstimate =
        !probe.isGuess()
            && ifLargest.probe() == Move.STAY
            && ifLargest.equals(terms.choose(probe.likely(), buildBytes));
    return capFor(
        settledFrom(
            Math.min(probe.most(), (double) terms.broadcastLimit() * tuning.nodeCount()),
            bytes -> {
              Way way = terms.choose(bytes, buildBytes);
              return trustsEstimate ? way.probe() != Move.BROADCAST : way.equals(ifLargest);
            }));
  }

  /// The size to reckon with. An input that was cut short is at least as large as it was seen to
  /// be.
  static double bytes(Size size, SizeSurvey.Finding finding) {
    return finding.isComplete() ? finding.bytes() : Math.max(finding.bytes(), size.likely());
  }

  /// The least size from which all up to `most` are settled.
  private static double settledFrom(double most, DoublePredicate isSettled) {
    double bytes = most;
    while (bytes > SMALLEST_BYTES && isSettled.test(bytes / STEP)) {
      bytes /= STEP;
    }
    return bytes;
  }

  /// A node may have twice its share, or all of a small input.
  private double capFor(double totalBytes) {
    return Math.max(2 * totalBytes / tuning.nodeCount(), Math.min(totalBytes, CHEAP_BYTES));
  }
}
