package io.sluice.planner.distribute;

/// What it costs the busiest node to move rows, in the units of [Costs].
public record Network(int nodeCount) {
  /// @param bytes of all the rows, counted once
  /// @param fromShare the fraction of them on the node that has most, before the move
  /// @param toShare and after it
  public double cost(Move move, Placement from, double bytes, double fromShare, double toShare) {
    if (move == Move.NONE) {
      return 0;
    }
    // A receiver has its own part of spread rows already, while a lone sender sends them all.
    boolean isSpread = from instanceof Spread;
    double foreign = 1 - evenShare();
    double sent =
        switch (move) {
          case NONE, SHARE, ANNOUNCE -> 0;
          case REDISTRIBUTE -> isSpread ? toShare * foreign : 1;
          case BROADCAST -> isSpread ? foreign : nodeCount - 1;
          case TO_ONE_NODE -> isSpread ? foreign : 1;
          case SCATTER, GATHER -> 1;
        };
    double hashed =
        move == Move.SHARE || move == Move.REDISTRIBUTE || move == Move.ANNOUNCE ? fromShare : 0;
    return Costs.STREAM_START + bytes * (Costs.NETWORK * sent + Costs.HASH * hashed);
  }

  public double evenShare() {
    return 1.0 / nodeCount;
  }

  /// The busiest node's fraction of rows that are hashed on a key with so many values.
  public double hashedShare(double values, double nullFraction) {
    double commonest = Math.max(1 / Math.max(values, 1), nullFraction);
    return commonest + (1 - commonest) * evenShare();
  }
}
