package io.sluice.engine;

import io.sluice.data.error.Misfit;
import io.sluice.data.error.SluiceException;
import io.sluice.files.format.Sampling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the attempts of one statement have learnt about files whose types are guessed.
final class Guesses {
  private final List<Misfit> misfits = new ArrayList<>(0);
  private SluiceException.@Nullable Report latest;
  private boolean areMade;

  void noteMade() {
    areMade = true;
  }

  /// Whether a scan may find that the statement must be bound again.
  boolean areMade() {
    return areMade;
  }

  List<Misfit> misfits() {
    return List.copyOf(misfits);
  }

  /// Whether the next attempt will guess better. Not so for a file that was sampled whole.
  boolean learnFrom(SluiceException failure) {
    Misfit misfit = failure.report().misfit();
    if (misfit == null
        || misfits.stream().filter(each -> each.path().equals(misfit.path())).count()
            >= Sampling.MISFITS_UNTIL_WHOLE) {
      return false;
    }
    latest = failure.report();
    return misfits.add(misfit);
  }

  /// A statement that suited the first guess may not suit the wider type, which needs explaining.
  SluiceException explain(SluiceException failure) {
    SluiceException.Report report = failure.report();
    return latest == null || report.offset() < 0 || report.detail() != null
        ? failure
        : failure.detail(
            "A column got a wider type, since %s (%s)."
                .formatted(latest.message(), latest.context()));
  }
}
