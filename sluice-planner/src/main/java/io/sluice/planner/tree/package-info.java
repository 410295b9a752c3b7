/// Walks, copies and builds plans, and proves simple facts about them, for every pass to share.
///
/// It may use only `io.sluice.plan` and `io.sluice.data`. Start reading at [Nodes].
package io.sluice.planner.tree;
