package io.sluice.plan.explain;

import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Tuning;
import io.sluice.plan.WindowKeys;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.hint.Hints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Finds what is still wrong with a plan that has run. Each cause is reported once, where it
/// starts.
public final class Diagnoses {
  private static final Pattern FUNCTION = Pattern.compile("function (.+\\(.*\\)) ");

  private Diagnoses() {}

  /// @param estimates by index in `Plans.preorder`
  /// @param isWorkMemLow whether `work_mem` allows an operator less than `memory_limit` would
  public static List<Finding> of(
      PlacedPlan placed,
      List<Integer> members,
      List<OperatorProfile> profiles,
      List<Estimate> estimates,
      Statistics statistics,
      Tuning tuning,
      Hints hints,
      boolean isWorkMemLow) {
    Inquiry inquiry =
        new Inquiry(
            new ObservedPlan(placed, members, profiles), tuning, hints, statistics, estimates);
    JoinFindings joins = new JoinFindings(inquiry);
    StreamFindings streams = new StreamFindings(inquiry);
    // Each looks at what those before it have found, and leaves out mere effects.
    checkShipping(inquiry);
    inquiry.all(Plan.Join.class).forEach(joins::checkCondition);
    new EstimateFindings(inquiry).check();
    inquiry.all(Plan.Window.class).forEach(window -> checkPartition(inquiry, window));
    new SkewFindings(inquiry, streams).check();
    inquiry.all(Plan.Stream.class).forEach(streams::check);
    inquiry.all(Plan.Join.class).forEach(joins::checkSides);
    inquiry.all(Plan.class).forEach(new SpillFindings(inquiry, isWorkMemLow)::check);

    List<Finding> findings = new ArrayList<>(inquiry.findings());
    hints.unused().forEach(hint -> findings.add(unused(hint)));
    findings.sort(Comparator.comparing(Finding::kind));
    return findings;
  }

  private static void checkShipping(Inquiry inquiry) {
    String reason = inquiry.plan.placed().reason();
    if (reason == null) {
      return;
    }
    inquiry
        .findings()
        .add(
            new Finding(
                Finding.Kind.NOT_SHIPPED,
                Finding.STATEMENT,
                "Remote Query",
                reason,
                shippingRemedy(inquiry, reason)));
  }

  private static String shippingRemedy(Inquiry inquiry, String reason) {
    if (!inquiry.tuning.streams()) {
      return "SET enable_stream_operator = on;";
    }
    Matcher function = FUNCTION.matcher(reason);
    if (function.lookingAt()) {
      return "declare %s SHIPPABLE, if every node can run it".formatted(function.group(1));
    }
    return inquiry.all(Plan.Scan.class).stream()
        .filter(scan -> scan.relation() instanceof FileSet files && reason.contains(files.name()))
        .findFirst()
        .map(EstimateFindings::loading)
        .orElse("store its rows in a temporary table, and join that");
  }

  /// A window may stand twice, as each node's early cut and then for all rows.
  private static void checkPartition(Inquiry inquiry, Plan.Window window) {
    boolean isEarlyCut =
        inquiry.consumerOf(window) instanceof Plan.Filter filter
            && inquiry.consumerOf(filter) instanceof Plan.Stream stream
            && inquiry.consumerOf(stream) instanceof Plan.Window whole
            && whole.partition().equals(window.partition());
    if (WindowKeys.hasConstantPartition(window) && !isEarlyCut) {
      inquiry.report(
          Finding.Kind.CONSTANT_PARTITION,
          window,
          "all rows are in one partition",
          "leave out PARTITION BY, which keeps the answer, or name a column in it");
    }
  }

  private static Finding unused(String textAndReason) {
    int end = textAndReason.lastIndexOf(": ");
    return new Finding(
        Finding.Kind.UNUSED_HINT,
        Finding.STATEMENT,
        textAndReason.substring(0, end),
        textAndReason.substring(end + 2),
        "correct the hint, or remove it");
  }
}
