package io.sluice.exec.function.set;

import io.sluice.plan.function.Signature;
import java.util.List;

/// Declares the functions that return sets.
public final class SetFunctions {
  private SetFunctions() {}

  public static List<Signature> signatures() {
    return List.of();
  }
}
