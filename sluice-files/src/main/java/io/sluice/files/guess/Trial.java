package io.sluice.files.guess;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.VectorBuilder;
import java.util.Arrays;

/// Tries values as each [GuessedType]. A set of types is a bit for each. For one thread.
public final class Trial {
  private static final GuessedType[] TYPES = GuessedType.values();
  static final int ALL_TYPES = (1 << TYPES.length) - 1;

  final ByteBuilder rewritten = new ByteBuilder(Allocator.HEAP, 64);
  private final TextForm[] forms = new TextForm[TYPES.length];
  private final VectorBuilder[] parsed = new VectorBuilder[TYPES.length];

  public Trial() {
    Arrays.setAll(forms, i -> TextForm.of(TYPES[i].type()));
    Arrays.setAll(parsed, i -> VectorBuilder.of(TYPES[i].type(), Allocator.HEAP, 1));
  }

  static int setOf(GuessedType... types) {
    return Arrays.stream(types).mapToInt(type -> 1 << type.ordinal()).sum();
  }

  static SqlType best(int types) {
    return types == 0 ? SqlType.TEXT : TYPES[Integer.numberOfTrailingZeros(types)].type();
  }

  /// Those of the types that hold a value, which is trimmed and not empty.
  int fitting(int types, byte[] bytes, int start, int end) {
    int kept = 0;
    for (int rest = types; rest != 0; rest &= rest - 1) {
      int index = Integer.numberOfTrailingZeros(rest);
      kept |= fits(index, bytes, start, end) ? 1 << index : 0;
    }
    return kept;
  }

  private boolean fits(int index, byte[] bytes, int start, int end) {
    if (!TYPES[index].admits(bytes, start, end)) {
      return false;
    }
    try {
      parsed[index].clear();
      forms[index].parse(bytes, start, end, parsed[index]);
      return true;
    } catch (SluiceException _) {
      return false;
    }
  }
}
