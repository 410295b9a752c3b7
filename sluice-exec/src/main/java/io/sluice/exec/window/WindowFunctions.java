package io.sluice.exec.window;

import io.sluice.plan.function.Signature;
import java.util.List;

/// Declares the functions that are only called with `OVER`.
public final class WindowFunctions {
  private WindowFunctions() {}

  public static List<Signature> signatures() {
    return List.of();
  }
}
