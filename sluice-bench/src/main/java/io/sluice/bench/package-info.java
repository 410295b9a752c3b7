/// Times workloads on Sluice and on DuckDB, in turns, and checks Sluice's answers against DuckDB's.
///
/// It reaches both engines through JDBC alone, and is never shipped. Start reading at [Benchmark].
package io.sluice.bench;
