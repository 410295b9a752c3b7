package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.directory.Home;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.DataNode;
import io.sluice.engine.node.EncodingTransport;
import io.sluice.engine.node.Members;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Roster;
import io.sluice.engine.node.Transport;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.exec.query.NodeServices;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.disk.SegmentFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Data nodes in this JVM, each with a folder of its own. The shards are dealt out anew for every
/// roster, and a segment is copied only when someone must read it.
final class ShiftingMembers implements Members, Home {
  private static final int SHARD_COUNT = 7;

  private final List<DataNode> nodes = new ArrayList<>();
  private final List<SegmentFolder> folders = new ArrayList<>();
  private final Map<Long, SegmentInfo> segments = new HashMap<>();
  private final Map<Long, Set<Integer>> holders = new HashMap<>();
  private final Random random;
  private final AtomicInteger messagesUntilLoss = new AtomicInteger(-1);
  private final ExecutorService watcher = Executors.newSingleThreadExecutor();
  private volatile int lost = Integer.MIN_VALUE;
  private volatile Future<?> losing = CompletableFuture.completedFuture(null);
  private MemoryAccount coordinatorMemory;
  private Cluster cluster;
  final AtomicInteger lossCount = new AtomicInteger();

  ShiftingMembers(Path root, int count, long seed) throws IOException {
    random = new Random(seed);
    for (int member = 0; member < count; member++) {
      folders.add(
          SegmentFolder.unshared(
              FragileDevice.UNSYNCED, Files.createDirectories(root.resolve("dn" + member))));
      nodes.add(new DataNode(member, from(member), folders.getLast(), root));
    }
  }

  TestDatabase open() {
    return new TestDatabase(
        Database.coordinating(
            memory -> {
              coordinatorMemory = memory;
              return this;
            },
            this));
  }

  /// Brings back the member that was lost, and loses the receiver of a later message.
  void loseOneAfter(int messageCount) throws Exception {
    messagesUntilLoss.set(-1);
    losing.get();
    lost = Integer.MIN_VALUE;
    messagesUntilLoss.set(messageCount);
  }

  @Override
  public synchronized Roster roster() {
    List<Integer> live =
        new ArrayList<>(
            IntStream.range(0, nodes.size()).filter(member -> member != lost).boxed().toList());
    Collections.shuffle(live, random);
    int count = 1 + random.nextInt(live.size());
    return Roster.of(random.ints(SHARD_COUNT, 0, count).mapToObj(live::get).toList());
  }

  @Override
  public boolean isElastic() {
    return true;
  }

  @Override
  public synchronized void ensure(int member, Supplier<List<Long>> segmentIds) {
    for (long id : segmentIds.get()) {
      int source = holders.get(id).iterator().next();
      if (holders.get(id).add(member)) {
        if (segments.get(id).home() instanceof SegmentInfo.InFile) {
          FragileDevice.UNSYNCED.copy(
              folders.get(source).pathOf(id), folders.get(member).pathOf(id));
        }
        nodes.get(member).store().register(segments.get(id));
      }
    }
  }

  @Override
  public synchronized void adopt(TableDefinition table, Map<Integer, List<SegmentInfo>> byMember) {
    byMember.forEach(
        (member, written) ->
            written.forEach(
                segment -> {
                  segments.put(segment.id(), segment);
                  holders.put(segment.id(), new LinkedHashSet<>(List.of(member)));
                }));
  }

  @Override
  public synchronized void drop(Collection<SegmentInfo> dropped) {
    List<Long> ids = dropped.stream().map(SegmentInfo::id).toList();
    nodes.forEach(node -> node.store().drop(ids));
    ids.forEach(holders::remove);
  }

  @Override
  public void limitMemory(long bytes, boolean isLower, String tempDirectory) {
    nodes.forEach(node -> node.memory().setLimitBytes(bytes));
  }

  @Override
  public void tell(int member, Message.Notice notice) {
    from(NodeServices.COORDINATOR).tell(member, notice);
  }

  @Override
  public <R> R ask(int member, Message.Request<R> request) {
    return from(NodeServices.COORDINATOR).ask(member, request);
  }

  @Override
  public Version version() {
    return Version.INITIAL;
  }

  @Override
  public Journal journal() {
    return Journal.NONE;
  }

  @Override
  public SequenceLog sequences() {
    return SequenceLog.NONE;
  }

  @Override
  public Optional<Path> tempDirectory() {
    return Optional.empty();
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public void attach(Cluster attached, CatalogStore catalog) {
    cluster = attached;
  }

  @Override
  public void catchUp() {}

  @Override
  public void backUp(String target, Runnable checkCancelled) {
    throw SluiceException.unsupported("BACKUP");
  }

  @Override
  public void close() {
    watcher.close();
    for (DataNode node : nodes) {
      node.close();
      assertThat(node.memory().usedBytes()).as("bytes still charged on a node").isZero();
    }
  }

  private Transport from(int sender) {
    return new Transport() {
      @Override
      public void tell(int member, Message.Notice notice) {
        link(sender, member).tell(member, notice);
      }

      @Override
      public <R> R ask(int member, Message.Request<R> request) {
        return link(sender, member).ask(member, request);
      }
    };
  }

  private Transport link(int sender, int receiver) {
    boolean isToCoordinator = receiver == NodeServices.COORDINATOR;
    if (!isToCoordinator && messagesUntilLoss.getAndDecrement() == 0) {
      lose(receiver);
    }
    if (sender == lost || receiver == lost) {
      throw Transport.lost(lost);
    }
    return new EncodingTransport(
        new Transport() {
          @Override
          public void tell(int member, Message.Notice notice) {
            if (isToCoordinator) {
              cluster.receive(notice);
            } else {
              nodes.get(member).receive(notice);
            }
          }

          @Override
          public <R> R ask(int member, Message.Request<R> request) {
            return nodes.get(member).answer(request);
          }
        },
        isToCoordinator ? coordinatorMemory : nodes.get(receiver).memory());
  }

  /// The others learn of it on another thread, as they do from a network.
  private void lose(int member) {
    lost = member;
    lossCount.incrementAndGet();
    losing =
        watcher.submit(
            () -> {
              cluster.nodeLost(member);
              nodes.forEach(node -> node.peerLost(member));
              nodes.get(member).coordinatorLost();
            });
  }
}
