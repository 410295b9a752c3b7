package io.sluice.exec.query;

import io.sluice.data.type.SessionClock;
import io.sluice.exchange.Budget;
import io.sluice.plan.HashClaim;
import io.sluice.plan.Tuning;
import java.util.List;
import java.util.Map;

/// What every node needs to know to run one statement alike.
///
/// @param nodes the data nodes that take part
/// @param runsOnCaller for a small plan on one node, where a hand-off between threads would cost
///   more than the work. Its whole result is computed at once.
/// @param workMemBytes the most that one operator keeps in memory on one node
/// @param budget for each CTE, stream and other exchange inside the plan
/// @param resultBudget for the exchange that the client reads
/// @param firstRoundRobinNode differs between statements, so that small writes spread evenly too
/// @param claims where the rows of operators must be, by their indexes
public record ExecutionSettings(
    int threads,
    Tuning tuning,
    List<Integer> nodes,
    boolean cteBatchScan,
    boolean isProfiled,
    boolean runsOnCaller,
    long workMemBytes,
    Budget budget,
    Budget resultBudget,
    SessionClock clock,
    int firstRoundRobinNode,
    Map<Integer, HashClaim> claims) {}
