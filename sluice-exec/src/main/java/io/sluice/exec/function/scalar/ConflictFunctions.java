package io.sluice.exec.function.scalar;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Intrinsics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/// Computes the [Intrinsics] that `ON CONFLICT` is made of.
final class ConflictFunctions {
  private ConflictFunctions() {}

  static List<Overloads.Overload> overloads(FunctionId function) {
    Overloads overloads = new Overloads(function.name());
    if (function.equals(Intrinsics.RAISE)) {
      overloads
          .of(TypeKind.TEXT, TypeKind.TEXT, TypeKind.TEXT)
          .returns(TypeKind.BOOLEAN, ConflictFunctions::raise);
    } else {
      overloads
          .of(TypeKind.ARRAY)
          .variadic()
          .returns(
              arguments -> arguments.getFirst().type(), Kernel.toText(ConflictFunctions::winners));
    }
    return overloads.all();
  }

  private static Vector raise(Arguments in) {
    if (in.count() == 0) {
      return new LongVector(new long[0], null);
    }
    SluiceException error =
        new SluiceException(SqlState.valueOf(in.getString(0, 0)), in.getString(1, 0));
    throw in.vector(2).isNull(0) ? error : error.hint(in.getString(2, 0));
  }

  private static void winners(Arguments in, int row, ByteBuilder out) {
    ArrayCodec codec = ArrayCodec.of(in.resultType());
    int count = codec.length(in.text(0), row);
    List<LongVector> arrays = new ArrayList<>();
    for (int i = 0; i < in.size(); i++) {
      LaneVectorBuilder elements = new LaneVectorBuilder(SqlType.BIGINT, in.allocator(), count);
      var _ = codec.read(in.text(i), row, elements);
      arrays.add((LongVector) elements.build());
    }
    long[] places = arrays.removeFirst().values();
    List<BitSet> taken = arrays.stream().map(_ -> new BitSet()).toList();
    int[] claims = new int[arrays.size()];
    LaneVectorBuilder winners = new LaneVectorBuilder(SqlType.BIGINT, in.allocator(), count);
    int winnerCount = 0;
    for (int next = 0; next < count; next++) {
      boolean wins = true;
      for (int key = 0; key < claims.length; key++) {
        LongVector firsts = arrays.get(key);
        claims[key] =
            firsts.isNull(next)
                ? next
                : Arrays.binarySearch(places, 0, next + 1, firsts.values()[next]);
        wins &= !taken.get(key).get(claims[key]);
      }
      if (wins) {
        for (int key = 0; key < claims.length; key++) {
          taken.get(key).set(claims[key]);
        }
        winners.appendLong(places[next]);
        winnerCount++;
      }
    }
    codec.write(winners.build(), 0, winnerCount, out);
  }
}
