package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.plan.function.Intrinsics;
import java.util.List;
import java.util.Set;

/// The parameters of many runs of one statement: `count` rows of the vectors, from `first` on.
///
/// @param types with `unknown` for text that is typed by its use, like a quoted literal
public record ParameterRows(List<SqlType> types, List<Vector> columns, int first, int count) {
  /// The classes of SQLSTATE that a row's values can cause. Only a single statement reads `today`.
  private static final Set<String> FAULTS_OF_ROWS = Set.of("0A", "21", "22", "23", "38");

  /// Whether the statement might have run without some of its rows.
  public static boolean isFaultOfRow(SluiceException failure) {
    return FAULTS_OF_ROWS.contains(failure.state().code().substring(0, 2));
  }

  /// @param from counted from its own first row
  public ParameterRows slice(int from, int length) {
    return new ParameterRows(types, columns, first + from, length);
  }

  void supplyTo(StatementScope scope) {
    for (int parameter = 0; parameter < columns.size(); parameter++) {
      scope.supply(Intrinsics.batchId(parameter), kernel(parameter));
    }
  }

  /// Gives a parameter's values for the numbers of rows.
  private Kernel kernel(int parameter) {
    Vector column = columns.get(parameter);
    boolean isUnchecked = types.get(parameter).kind() == TypeKind.UNKNOWN;
    return in -> {
      long[] numbers = in.lane(0).values();
      int[] positions = in.allocator().ints(in.count());
      boolean areAdjacent = true;
      for (int i = 0; i < in.count(); i++) {
        positions[i] = (int) numbers[i];
        areAdjacent &= numbers[i] == numbers[0] + i;
      }
      Vector values =
          areAdjacent && in.count() > 0
              ? column.copy(positions[0], in.count(), in.allocator())
              : column.gather(positions, in.count(), in.allocator());
      if (isUnchecked) {
        TextVector text = ((TextVector) values).flat(in.count(), in.allocator());
        Utf8.validate(text.bytes(), 0, text.entries().offsets()[in.count()]);
      }
      return values;
    };
  }
}
