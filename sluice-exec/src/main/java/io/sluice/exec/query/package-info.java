/// Turns a plan into the pipelines and exchanges of one node, and runs them.
///
/// This package owns the choice of CTE and scan modes, the wiring of streams, and the life of a
/// query on a node. Tables, files and other nodes reach it through [NodeServices].
///
/// Start reading at [NodeExecution], then [PipelineBuilder].
package io.sluice.exec.query;
