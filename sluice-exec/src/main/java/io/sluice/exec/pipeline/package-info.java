/// Runs pipelines: a source, a chain of operators and an outlet, by several tasks at once.
///
/// This package owns batch numbering, the two steps of a batch change, and the passing of demand
/// from outlets back to tasks. It knows nothing of plans.
///
/// Start reading at [Pipeline] and [PipelineTask].
package io.sluice.exec.pipeline;
