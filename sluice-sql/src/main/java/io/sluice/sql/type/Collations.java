package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.sql.syntax.Name;
import java.util.Set;
import java.util.regex.Pattern;

/// The collations that sort by code point, which is the one order that Sluice has.
public final class Collations {
  private static final Set<String> ASCII = Set.of("C", "POSIX", "ucs_basic");
  private static final Set<String> UNICODE = Set.of("default", "pg_c_utf8");
  private static final Pattern OTHERS =
      Pattern.compile("unicode|pg_unicode_fast|C\\..*|[a-z]{2,3}([-_].*)?");
  private static final Set<String> USES_OF_CASE =
      Set.of("lower", "upper", "initcap", "casefold", "~~*", "!~~*", "~*", "!~*");

  private Collations() {}

  public static void check(Name collation, Operand operand, int offset) {
    SqlType element = operand.type().element();
    if (!operand.isUnknown() && !(element == null ? operand.type() : element).kind().isString()) {
      throw new SluiceException(
              SqlState.DATATYPE_MISMATCH,
              "collations are not supported by type " + operand.typeName())
          .at(offset);
    }
    if (!isAscii(collation) && !UNICODE.contains(collation.text())) {
      String named = "collation \"" + collation.text() + "\"";
      throw (OTHERS.matcher(collation.text()).matches()
              ? SluiceException.unsupported(named)
              : new SluiceException(SqlState.UNDEFINED_OBJECT, named + " does not exist"))
          .at(offset);
    }
  }

  /// Whether only ASCII letters have a case under it.
  public static boolean isAscii(Name collation) {
    return ASCII.contains(collation.text());
  }

  public static boolean dependsOnCase(String functionOrOperator) {
    return USES_OF_CASE.contains(functionOrOperator);
  }
}
