package io.sluice.exec.function.scalar;

import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.UNKNOWN;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.ShardMap;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Patchwork;
import io.sluice.exec.function.text.Strings;
import io.sluice.plan.Comparison;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Functions that take values of any type.
final class AnyTypeFunctions {
  private AnyTypeFunctions() {}

  static void declare(String name, Overloads f) {
    switch (name) {
      case "hash" -> f.of(UNKNOWN).total().returns(BIGINT, AnyTypeFunctions::hash);
      case "concat" -> f.of(UNKNOWN).variadic().returns(TEXT, in -> concatenate(in, null));
      case "concat_ws" ->
          f.of(TEXT, UNKNOWN).variadic().returns(TEXT, in -> concatenate(in, in.text(0)));
      case "row as key" ->
          f.of(UNKNOWN).variadic().total().returns(TypeKind.BYTEA, RowFunctions::keys);
      case "row as text" -> f.of(UNKNOWN).variadic().total().returns(TEXT, RowFunctions::texts);
      case "node of row" ->
          f.of(TypeKind.INTEGER, UNKNOWN)
              .variadic()
              .total()
              .returns(TypeKind.INTEGER, AnyTypeFunctions::nodeOfRow);
      case "greatest" -> extreme(f, Comparison.GREATER);
      case "least" -> extreme(f, Comparison.LESS);
      case "num_nulls" -> countsNulls(f, true);
      case "num_nonnulls" -> countsNulls(f, false);
      default -> {}
    }
  }

  private static Vector hash(Arguments in) {
    Vector values = in.vector(0);
    return new LongVector(
        Hashes.ofColumn(in.type(0), values, in.count(), in.allocator()), values.nulls());
  }

  /// The data node, from 0, of each row of a table that is hashed on the arguments after the first.
  /// That one is the number of nodes.
  private static Vector nodeOfRow(Arguments in) {
    ShardMap shards = ShardMap.onePerNode((int) ((LongVector) in.vector(0)).values()[0]);
    Vector[] keys = IntStream.range(1, in.size()).mapToObj(in::vector).toArray(Vector[]::new);
    long[] nodes =
        Hashes.ofRows(
            in.types().subList(1, in.size()), new Chunk(keys, in.count()), in.allocator());
    for (int row = 0; row < in.count(); row++) {
      nodes[row] = shards.nodeOf(nodes[row]);
    }
    return new LongVector(nodes, null);
  }

  private static void countsNulls(Overloads f, boolean isNull) {
    f.of(UNKNOWN)
        .variadic()
        .total()
        .returns(
            TypeKind.INTEGER,
            in -> {
              long[] counts = in.allocator().longs(in.count());
              Arrays.fill(counts, 0, in.count(), 0);
              for (Vector vector : in.vectors()) {
                for (int row = 0; row < in.count(); row++) {
                  counts[row] += vector.isNull(row) == isNull ? 1 : 0;
                }
              }
              return new LongVector(counts, null, 0, in.size());
            });
  }

  /// Leaves out NULL arguments. The separator, if there is one, is the first argument.
  private static Vector concatenate(Arguments in, @Nullable TextVector separator) {
    List<TextForm> forms =
        in.types().stream().map(type -> TextForm.of(type, in.clock().zone())).toList();
    TextVectorBuilder out = new TextVectorBuilder(SqlType.TEXT, in.allocator(), in.count());
    for (int row = 0; row < in.count(); row++) {
      boolean isFirst = true;
      for (int i = separator == null ? 0 : 1; i < in.size(); i++) {
        if (!in.vector(i).isNull(row)) {
          if (separator != null && !isFirst) {
            Strings.copy(separator, row, out.bytes());
          }
          forms.get(i).format(in.vector(i), row, out.bytes());
          isFirst = false;
        }
      }
      out.endValue();
    }
    return out.build().withNulls(separator == null ? null : separator.nulls());
  }

  private static void extreme(Overloads f, Comparison beats) {
    f.of(UNKNOWN)
        .variadic()
        .total()
        .returns(
            arguments -> arguments.getFirst().type(),
            in -> {
              Vector best = in.vector(0);
              for (int i = 1; i < in.size(); i++) {
                best = better(beats, best, in.vector(i), in);
              }
              return best;
            });
  }

  /// Any value beats NULL.
  private static Vector better(Comparison beats, Vector best, Vector rival, Arguments in) {
    SqlType type = in.resultType();
    Allocator allocator = in.allocator();
    LongVector wins = new Comparer(beats, type, type).evaluate(rival, best, in.count(), allocator);
    int[] won = allocator.ints(in.count());
    int[] kept = allocator.ints(in.count());
    int wonCount = 0;
    for (int row = 0; row < in.count(); row++) {
      won[wonCount] = row;
      kept[row - wonCount] = row;
      wonCount += wins.isNull(row) ? (best.isNull(row) ? 1 : 0) : (int) wins.values()[row];
    }
    int keptCount = in.count() - wonCount;
    Patchwork result = new Patchwork(type, in.count(), allocator);
    result.add(rival.gather(won, wonCount, allocator), won, wonCount);
    result.add(best.gather(kept, keptCount, allocator), kept, keptCount);
    return result.build();
  }
}
