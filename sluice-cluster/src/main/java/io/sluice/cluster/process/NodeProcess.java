package io.sluice.cluster.process;

import io.sluice.cluster.coordination.Address;
import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.Member;
import io.sluice.cluster.net.ClusterSecret;
import io.sluice.cluster.net.Endpoint;
import io.sluice.cluster.net.Port;
import io.sluice.cluster.replica.Neighbours;
import io.sluice.cluster.replica.ReplicaCall;
import io.sluice.cluster.replica.Shelf;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.function.Plugin;
import io.sluice.engine.node.NodeLoad;
import io.sluice.engine.node.Transport;
import io.sluice.exec.query.NodeServices;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/// A data node that has joined its cluster, and serves until it is closed.
public final class NodeProcess implements AutoCloseable {
  /// The node was taken out of its cluster while it was down.
  public static final class RemovedException extends Exception {
    private static final long serialVersionUID = 1;

    RemovedException(SluiceException cause) {
      super(cause);
    }
  }

  private final Coordination coordination;
  private final Path segments;
  private final Member self;
  private final Endpoint endpoint;
  private final Shelf shelf;
  private final CountDownLatch removal = new CountDownLatch(1);

  /// @param address where it listens, and where the others are to reach it
  public NodeProcess(
      ProcessFolder folder,
      Coordination coordination,
      ClusterSecret secret,
      InetSocketAddress address,
      List<Plugin> plugins)
      throws RemovedException {
    this.coordination = coordination;
    Path identity = folder.resolve("identity");
    segments = folder.folder("segments");
    if (Files.notExists(identity)
        && !SegmentFolder.unshared(Disk.REAL, segments).list().isEmpty()) {
      throw Disk.damaged(identity, "it is missing")
          .hint(
              "Nothing says which cluster these segments belong to. Start the node on a new directory.");
    }
    Port port = Port.bind(address);
    try {
      self =
          coordination.join(
              identity,
              new Address(
                  address.getHostString(), port.address().getPort(), ProcessHandle.current().pid()),
              removal::countDown);
    } catch (SluiceException failure) {
      if (failure.state() == SqlState.UNDEFINED_OBJECT) {
        throw new RemovedException(failure);
      }
      throw failure;
    }
    endpoint =
        Endpoint.ofMember(
            self.id(), secret.within(coordination.view().shape().id()), ReplicaCall.class);
    shelf = new Shelf(self, endpoint, segments, folder.cleanTemp());
    plugins.forEach(plugin -> plugin.register(shelf.node().functions()));
    endpoint.start(shelf, shelf.node().memory());
    coordination
        .view()
        .activeCoordinator()
        .ifPresent(active -> endpoint.raiseEpoch(active.epoch()));
    endpoint.listen(port);
    coordination.watch(
        view -> {
          view.activeCoordinator().ifPresent(active -> endpoint.raiseEpoch(active.epoch()));
          Neighbours.keep(endpoint, view);
        });
  }

  public String name() {
    return Transport.nameOf(self.id());
  }

  public NodeLoad load() {
    MemoryAccount memory = shelf.node().memory();
    return new NodeLoad(
        shelf.isAdmitted(),
        (int) endpoint.peers().stream().filter(peer -> peer != NodeServices.COORDINATOR).count(),
        memory.usedBytes(),
        memory.limitBytes(),
        segments.toFile().getUsableSpace());
  }

  /// Returns once the node has been drained and taken out of the cluster.
  public void awaitRemoval() throws InterruptedException {
    removal.await();
    if (coordination.view().member(self.id()).isPresent()) {
      throw new SluiceException(
              SqlState.OBJECT_IN_USE, "another process has joined as node " + name())
          .hint("A node's directory must not be copied.");
    }
  }

  @Override
  public void close() {
    endpoint.close();
    shelf.close();
  }
}
