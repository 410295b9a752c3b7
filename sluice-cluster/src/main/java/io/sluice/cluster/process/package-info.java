/// Puts the network, the coordination service and the copies together as processes.
///
/// Start reading at [CoordinatorProcess] and [NodeProcess]. Nothing here reads a command line or
/// speaks to a client.
@NullMarked
package io.sluice.cluster.process;

import org.jspecify.annotations.NullMarked;
