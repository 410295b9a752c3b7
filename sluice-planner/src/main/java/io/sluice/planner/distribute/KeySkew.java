package io.sluice.planner.distribute;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinTerms;
import io.sluice.plan.JoinTerms.NullKeys;
import io.sluice.plan.JoinTerms.Skew;
import io.sluice.plan.JoinTerms.SkewSource;
import io.sluice.plan.Plan;
import io.sluice.plan.Tuning.SkewOption;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.Statistics.CommonValue;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What hints and statistics say about the keys on which one input of a join would be hashed.
final class KeySkew {
  /// The busiest node's rows over the mean, up to which nothing is done.
  private static final double TOLERATED_SKEW = 1.1;

  /// Keys with less than this of one node's fair share are left to their owners.
  static final double NOTABLE_SHARE = 0.1;

  /// The share that one value of an expression is feared to have.
  private static final double FEARED_SHARE = 0.1;

  /// No filter can make a key with so few rows hot.
  private static final double FEW_ROWS_PER_KEY = 64;

  private final Cluster cluster;
  private final List<Column> keys;
  private final List<KeyOrigin> origins;
  private final boolean mayBeNull;
  private final double rows;
  private final boolean isLarge;
  private final boolean mayBeLarge;
  private final boolean usesStatistics;
  private final List<Hint.Skew> hints;

  /// @param strictKeys those of all the join's keys in which a NULL matches nothing
  KeySkew(
      Cluster cluster,
      Plan input,
      JoinTerms.Size size,
      List<Column> keys,
      List<Column> strictKeys) {
    this.cluster = cluster;
    this.keys = keys;
    Statistics statistics = cluster.planning().statistics();
    origins = keys.stream().map(key -> KeyOrigin.of(input, key, statistics)).toList();
    mayBeNull =
        strictKeys.stream().anyMatch(key -> KeyOrigin.of(input, key, statistics).mayBeNull());
    rows = cluster.estimator().rows(input);
    isLarge = rows >= (double) cluster.tuning().streamMinRows();
    mayBeLarge = size.most() / size.rowBytes() >= (double) cluster.tuning().streamMinRows();
    usesStatistics = cluster.tuning().skew() == SkewOption.NORMAL;
    Hints all = cluster.planning().hints();
    hints =
        all.all(Hint.Skew.class).stream()
            .filter(hint -> all.tablesOf(input).containsAll(hint.tables()))
            .filter(hint -> Set.copyOf(hint.columns()).equals(Set.copyOf(keys)))
            .toList();
  }

  List<Hint.Skew> hints() {
    return hints;
  }

  /// What the nodes should do about the input.
  ///
  /// @param maySplit whether the join allows its keys to be split
  /// @param nullKeys what the join allows for NULL keys
  /// @param minKeyRows the fewest rows that make a key worth splitting
  /// @param taken the hashes of keys that the other input splits
  Skew treatment(boolean maySplit, NullKeys nullKeys, double minKeyRows, List<Long> taken) {
    if (keys.isEmpty() || cluster.tuning().skew() == SkewOption.OFF) {
      return Skew.NONE;
    }
    boolean isHinted = !hints.isEmpty();
    if (!isHinted && !mayBeLarge) {
      return Skew.NONE;
    }
    NullKeys nulls = mayBeNull ? nullKeys : NullKeys.HASH;
    boolean splits = maySplit && (isHinted || !isSurelyEven());
    List<Long> hinted = splits ? hintedHashes(nulls) : List.of();
    boolean hintsNulls = nulls != NullKeys.HASH && hintedRows().anyMatch(KeySkew::hasNull);
    if (!hinted.isEmpty() || hintsNulls) {
      return new Skew(splits, (long) minKeyRows, nulls, hinted, hintsNulls, SkewSource.HINT);
    }
    List<Long> common =
        splits && isLarge && predictedShare(false) > TOLERATED_SKEW * cluster.evenShare()
            ? commonValues().stream()
                .filter(
                    value -> isNotable(value.fraction()) && value.fraction() * rows >= minKeyRows)
                .map(CommonValue::hash)
                .filter(hash -> !taken.contains(hash))
                .toList()
            : List.of();
    boolean expectsNulls = nulls != NullKeys.HASH && isLarge && isNotable(nullFraction());
    SkewSource source =
        !common.isEmpty() ? SkewSource.STATISTIC : expectsNulls ? SkewSource.RULE : null;
    return new Skew(splits, (long) minKeyRows, nulls, common, expectsNulls, source);
  }

  /// The share of the rows that the busiest node should be expected to get.
  ///
  /// @param plainShare what the number of different keys and of NULLs alone suggests
  double busiestShare(Skew treatment, double plainShare) {
    if (!isLarge || cluster.tuning().skew() == SkewOption.OFF) {
      return plainShare;
    }
    boolean hashesNulls = treatment.nullKeys() == NullKeys.HASH;
    if (treatment.splitsKeys()) {
      return hashesNulls && mayBeNull ? plainShare : cluster.evenShare();
    }
    double predicted = predictedShare(hashesNulls);
    if (origins.stream().allMatch(KeyOrigin::isComputed)) {
      predicted = FEARED_SHARE + (1 - FEARED_SHARE) * cluster.evenShare();
    }
    predicted = predicted > TOLERATED_SKEW * cluster.evenShare() ? predicted : cluster.evenShare();
    return !hashesNulls && nullFraction() > 0 ? predicted : Math.max(predicted, plainShare);
  }

  private boolean isSurelyEven() {
    if (!usesStatistics) {
      return false;
    }
    return origins.stream()
            .anyMatch(
                origin ->
                    origin.mostRowsPerKey() <= FEW_ROWS_PER_KEY
                        && !isNotable(origin.mostRowsPerKey() / rows))
        || origins.size() == 1
            && origins.getFirst().isIntact()
            && predictedShare(true) <= TOLERATED_SKEW * cluster.evenShare();
  }

  /// From the nodes to which the most common values hash.
  private double predictedShare(boolean hashesNulls) {
    ShardMap shards = ShardMap.onePerNode(cluster.nodeCount());
    double[] shares = new double[cluster.nodeCount()];
    commonValues().forEach(value -> shares[shards.nodeOf(value.hash())] += value.fraction());
    double nulls = hashesNulls ? nullFraction() : 0;
    double others = Math.max(0, 1 - nulls - Arrays.stream(shares).sum());
    return Math.max(nulls, Arrays.stream(shares).max().orElseThrow())
        + others * cluster.evenShare();
  }

  private boolean isNotable(double fraction) {
    return fraction >= NOTABLE_SHARE * cluster.evenShare();
  }

  private List<CommonValue> commonValues() {
    Statistics.ColumnStatistics known = statistics();
    return known == null ? List.of() : known.commonValues();
  }

  private double nullFraction() {
    Statistics.ColumnStatistics known = statistics();
    return known == null ? 0 : known.nullFraction();
  }

  /// Statistics say nothing of the combinations of several columns.
  private Statistics.@Nullable ColumnStatistics statistics() {
    return usesStatistics && origins.size() == 1 ? origins.getFirst().statistics() : null;
  }

  /// Each in the order of the keys.
  private Stream<List<Expr.Literal>> hintedRows() {
    return hints.stream()
        .flatMap(
            hint ->
                hint.values().stream()
                    .map(row -> keys.stream().map(hint.columns()::indexOf).map(row::get).toList()));
  }

  private List<Long> hintedHashes(NullKeys nulls) {
    return hintedRows()
        .filter(row -> nulls == NullKeys.HASH || !hasNull(row))
        .map(this::hashOf)
        .distinct()
        .toList();
  }

  private long hashOf(List<Expr.Literal> row) {
    Vector[] values = new Vector[keys.size()];
    Arrays.setAll(values, i -> Values.repeat(keys.get(i).type(), row.get(i).value(), 1));
    return Hashes.ofRows(Column.types(keys), new Chunk(values, 1), Allocator.HEAP)[0];
  }

  private static boolean hasNull(List<Expr.Literal> row) {
    return row.stream().anyMatch(literal -> literal.value() == null);
  }
}
