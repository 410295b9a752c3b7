package io.sluice.cluster.replica;

import io.sluice.cluster.coordination.Member;
import io.sluice.cluster.net.Call;
import io.sluice.cluster.net.Endpoint;
import io.sluice.cluster.net.Receiver;
import io.sluice.cluster.net.SegmentCopies;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Machine;
import io.sluice.engine.node.DataNode;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Transport;
import io.sluice.exec.query.NodeServices;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/// A member's data node, with the copies that it keeps. It does what its coordinator says, and
/// decides nothing. Thread-safe.
public final class Shelf implements Receiver, AutoCloseable {

  private static final Message.Done DONE = new Message.Done();

  private final Endpoint endpoint;
  private final SegmentFolder files;
  private final SegmentCopies copies;
  private final DataNode node;
  private final Path tempDirectory;
  private final Set<Long> arriving = new HashSet<>();
  private final ExecutorService reporter =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("sluice-links").daemon().factory());
  private final AtomicBoolean isReportDue = new AtomicBoolean();
  private long visit;
  private volatile boolean isAdmitted;

  public Shelf(Member self, Endpoint endpoint, Path segments, Path tempDirectory) {
    this.endpoint = endpoint;
    this.tempDirectory = tempDirectory;
    files = SegmentFolder.unshared(Disk.REAL, segments);
    copies = new SegmentCopies(endpoint, files);
    node =
        new DataNode(
            self.id(),
            endpoint,
            new SegmentFolder(Disk.REAL, segments, this::retire),
            tempDirectory);
    node.store().continueAfter(self.segmentIdFloor());
  }

  public DataNode node() {
    return node;
  }

  /// Whether the coordinator that it is connected to knows what it has.
  public boolean isAdmitted() {
    return isAdmitted;
  }

  @Override
  public void receive(int from, Message.Notice notice) {
    node.receive(notice);
  }

  @Override
  public <R> R answer(int from, Message.Request<R> request) {
    return node.answer(request);
  }

  @Override
  @SuppressWarnings("unchecked") // Each case gives what its call declares.
  public <R> R answer(int from, Call<R> call) {
    return (R)
        switch ((ReplicaCall<?>) call) {
          case ReplicaCall.Attend(long lastId) -> attend(lastId);
          case ReplicaCall.Register(List<SegmentInfo> segments) -> register(segments);
          case ReplicaCall.Fetch(int source, List<SegmentInfo> segments) -> fetch(source, segments);
          case ReplicaCall.Discard(long during, List<Long> segments) -> discard(during, segments);
          case ReplicaCall.Verify(SegmentInfo segment) -> Boolean.valueOf(isSound(segment));
          case ReplicaCall.Admit(long bytes) -> admit(bytes);
          case ReplicaCall.LimitMemory(long bytes) -> limitMemory(bytes);
          case ReplicaCall.Links _ ->
              throw new IllegalArgumentException("only a coordinator takes " + call);
        };
  }

  @Override
  public void connected(int peer) {
    reportLinks();
  }

  @Override
  public void lost(int peer) {
    if (peer == NodeServices.COORDINATOR) {
      isAdmitted = false;
      node.coordinatorLost();
    } else {
      reportLinks();
      node.peerLost(peer);
    }
  }

  @Override
  public void deposed(long newerEpoch) {}

  /// Its endpoint must have been closed.
  @Override
  public void close() {
    reporter.close();
    node.close();
  }

  private synchronized ReplicaCall.Inventory attend(long lastId) {
    SegmentStore store = node.store();
    store.continueAfter(lastId);
    List<Long> found = files.list();
    Set<Long> kept = Set.copyOf(found);
    store.drop(store.ids().stream().filter(id -> !kept.contains(id)).toList());
    visit = store.newId();
    return new ReplicaCall.Inventory(visit, found);
  }

  private Message.Done register(List<SegmentInfo> segments) {
    segments.forEach(node.store()::addCopy);
    return DONE;
  }

  private Message.Done fetch(int source, List<SegmentInfo> segments) {
    List<Long> ids = segments.stream().map(SegmentInfo::id).toList();
    synchronized (this) {
      arriving.addAll(ids);
    }
    try {
      copies.fetch(source, segments);
      return register(segments);
    } finally {
      synchronized (this) {
        ids.forEach(arriving::remove);
      }
    }
  }

  private synchronized Message.Done discard(long during, List<Long> ids) {
    if (during != visit) {
      throw Transport.lost(NodeServices.COORDINATOR);
    }
    ids.stream().filter(id -> !node.store().contains(id)).forEach(this::retire);
    node.store().drop(ids);
    return DONE;
  }

  /// A scan may let go of a discarded copy after the segment has come back.
  private synchronized void retire(long id) {
    if (!arriving.contains(id) && !node.store().contains(id)) {
      files.retire(id);
    }
  }

  private boolean isSound(SegmentInfo segment) {
    try {
      SegmentStore.verify(segment, files);
      return true;
    } catch (SluiceException failure) {
      if (failure.state() != SqlState.DATA_CORRUPTED) {
        throw failure;
      }
      return false;
    }
  }

  private Message.Done admit(long memoryLimitBytes) {
    limitMemory(memoryLimitBytes);
    isAdmitted = true;
    return DONE;
  }

  private Message.Done limitMemory(long bytes) {
    node.memory().setLimitBytes(bytes == 0 ? Machine.heapShareBytes() : bytes);
    node.store().fitLimit(tempDirectory);
    return DONE;
  }

  /// On one thread, so that the last report is the true one. One that waits tells of all changes.
  private void reportLinks() {
    if (!isReportDue.getAndSet(true)) {
      reporter.execute(() -> Transport.ifReachable(this::report));
    }
  }

  private void report() {
    isReportDue.set(false);
    endpoint.call(NodeServices.COORDINATOR, new ReplicaCall.Links(endpoint.peers()));
  }
}
