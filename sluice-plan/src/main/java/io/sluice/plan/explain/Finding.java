package io.sluice.plan.explain;

import java.util.LinkedHashMap;
import java.util.Map;

/// One problem that a run has shown.
///
/// @param operator its index in `Plans.preorder`, or [#STATEMENT]
/// @param subject the operator in words
/// @param remedy a statement or a hint to paste, or else words that start in lower case
public record Finding(Kind kind, int operator, String subject, String problem, String remedy) {
  static final int STATEMENT = -1;

  /// In the order in which findings are listed.
  public enum Kind {
    NOT_SHIPPED("SQL is not plan-shipping"),
    NO_STATISTICS("Statistic Not Collect"),
    CARTESIAN_PRODUCT("Cartesian Product"),
    NESTED_LOOP("Large Table with Equal-Condition use Nestloop"),
    CAST_ON_KEY("Implicit Cast on Key"),
    BAD_ESTIMATE("Inaccurate Estimation-Rows"),
    SKEW("DataSkew"),
    LARGE_BROADCAST("Large Table in Broadcast"),
    LARGE_REDISTRIBUTE("Large Table in Redistribute"),
    LARGE_BUILD("Large Table is INNER in HashJoin"),
    LARGE_SPILL("Large Spill"),
    CONSTANT_PARTITION("Constant Partition Key"),
    UNUSED_HINT("Unused Hint");

    final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  /// Whether the remedy is in words.
  boolean isAdvice() {
    return Character.isLowerCase(remedy.charAt(0));
  }

  String line() {
    return "%s: %s: %s. Remedy: %s".formatted(kind.label, subject, problem, remedy);
  }

  Map<String, Object> members() {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("Diagnosis", kind.label);
    members.put("Operator", subject);
    members.put("Problem", problem);
    members.put("Remedy", remedy);
    return members;
  }
}
