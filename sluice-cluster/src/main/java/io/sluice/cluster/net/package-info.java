/// Carries messages and segment files between a cluster's processes, on Netty.
///
/// It knows the engine's messages, and nothing of who should hold or run what.
///
/// Start reading at [Endpoint].
package io.sluice.cluster.net;
