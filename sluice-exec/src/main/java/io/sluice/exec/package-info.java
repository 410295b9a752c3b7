/// Runs plans as pipelines of parallel tasks over chunks.
///
/// It may use `io.sluice.plan`, `io.sluice.exchange` and `io.sluice.data`. Tables and files plug in
/// through `io.sluice.exec.spi`, so it knows neither.
package io.sluice.exec;
