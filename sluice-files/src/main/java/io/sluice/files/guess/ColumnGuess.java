package io.sluice.files.guess;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// For each spelling, the types that hold all values of a column so far.
public final class ColumnGuess {
  private static final Spelling[] SPELLINGS = Spelling.values();
  private static final int NUMBERS =
      Trial.setOf(GuessedType.BIGINT, GuessedType.DOUBLE, GuessedType.NUMERIC);
  private static final int DATES =
      Trial.setOf(GuessedType.DATE, GuessedType.TIMESTAMP, GuessedType.TIMESTAMPTZ);

  private final Trial trial;
  private final boolean isDeclared;
  private final int[] types = new int[SPELLINGS.length];
  private final int[] narrowed = new int[SPELLINGS.length];

  /// For each spelling, a bit for each outcome that it has had.
  private final int[] outcomes = new int[SPELLINGS.length];

  private int anyTypes;
  private boolean hasValues;

  /// @param declared null unless only the spelling is sought. Values that fit none are then passed
  ///   over.
  public ColumnGuess(Trial trial, @Nullable SqlType declared) {
    this.trial = trial;
    isDeclared = declared != null;
    anyTypes =
        declared == null
            ? Trial.ALL_TYPES
            : isNumber(declared) ? NUMBERS : isDate(declared) ? DATES : 0;
    for (Spelling spelling : SPELLINGS) {
      types[spelling.ordinal()] =
          anyTypes
              & switch (spelling) {
                case PLAIN -> Trial.ALL_TYPES;
                case DECIMAL_COMMA -> NUMBERS;
                case EVIDENT_DATE, DAY_FIRST, MONTH_FIRST -> DATES;
              };
    }
  }

  public static boolean isNumber(SqlType type) {
    return type.kind().isInteger() || type.kind().isFloat() || type.kind() == TypeKind.NUMERIC;
  }

  public static boolean isDate(SqlType type) {
    return type.kind() == TypeKind.DATE
        || type.kind() == TypeKind.TIMESTAMP
        || type.kind() == TypeKind.TIMESTAMPTZ;
  }

  /// Whether another value could change anything.
  public boolean isOpen() {
    return anyTypes != 0;
  }

  public void add(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    if (bytes.length == 0) {
      anyTypes = 0;
      Arrays.fill(types, 0);
    } else {
      add(bytes, 0, bytes.length);
    }
  }

  /// The value is not empty.
  public void add(byte[] bytes, int start, int end) {
    int left = narrow(bytes, start, end, true);
    if (left != 0 || !isDeclared) {
      System.arraycopy(narrowed, 0, types, 0, types.length);
      anyTypes = left;
      hasValues = true;
    }
  }

  /// Whether the column has a type, which would hold this value too.
  public boolean wouldHold(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    return hasValues && bytes.length > 0 && narrow(bytes, 0, bytes.length, false) != 0;
  }

  /// Whether the values have a type other than text in some spelling.
  public boolean isTyped() {
    return hasValues && anyTypes != 0;
  }

  /// A column without any value is text.
  public SqlType type(Spelling spelling) {
    return Trial.best(hasValues ? types[spelling.ordinal()] : 0);
  }

  public boolean fits(Spelling spelling) {
    return hasValues && types[spelling.ordinal()] != 0;
  }

  /// Whether all values fit the spelling, and one has had that outcome.
  public boolean shows(Spelling spelling, Spelling.Outcome outcome) {
    return fits(spelling) && (outcomes[spelling.ordinal()] & 1 << outcome.ordinal()) != 0;
  }

  /// Returns the types that are left in any spelling.
  private int narrow(byte[] bytes, int start, int end, boolean notesOutcomes) {
    int plain = trial.fitting(anyTypes, bytes, start, end);
    ByteBuilder other = trial.rewritten;
    int left = 0;
    for (int i = 0; i < types.length; i++) {
      Spelling.Outcome outcome =
          types[i] == 0
              ? Spelling.Outcome.UNCHANGED
              : SPELLINGS[i].rewrite(bytes, start, end, other);
      narrowed[i] =
          outcome == Spelling.Outcome.UNCHANGED
              ? types[i] & plain
              : trial.fitting(types[i], other.bytes(), 0, other.length());
      outcomes[i] |= notesOutcomes && narrowed[i] != 0 ? 1 << outcome.ordinal() : 0;
      left |= narrowed[i];
    }
    return left;
  }
}
