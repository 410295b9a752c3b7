package io.sluice.engine.activity;

import io.sluice.plan.catalog.NodeShare;
import io.sluice.plan.catalog.TableDefinition;
import java.util.Map;

/// How one table lies on the data nodes.
///
/// @param shares by the nodes' names, in their order
public record TableSpread(TableDefinition table, Map<String, NodeShare> shares) {}
