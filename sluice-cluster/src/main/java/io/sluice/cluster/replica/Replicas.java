package io.sluice.cluster.replica;

import io.sluice.cluster.coordination.ClusterView;
import io.sluice.cluster.coordination.Member;
import io.sluice.cluster.coordination.Term;
import io.sluice.cluster.net.Endpoint;
import io.sluice.cluster.net.SegmentCopies;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Members;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Roster;
import io.sluice.plan.catalog.NodeStatus;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.disk.SegmentFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The members of a cluster of processes, as its coordinator has them for one term. Thread-safe.
public final class Replicas implements Members {
  private static final int ADOPTION_ATTEMPTS = 3;

  /// For the loss that made a copy fail to show in the lineup.
  private static final Duration NEWS_TIME = Duration.ofMillis(500);

  private static final Duration START_TIME = Duration.ofMinutes(1);
  private static final Duration WELCOME_TIME = Duration.ofSeconds(1);

  private final Endpoint endpoint;
  private final Holdings holdings;
  private final Attendance attendance;
  private final Copier copier;
  private final Upkeep upkeep;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("sluice-copier-", 0).daemon().factory());
  private final Reception reception;
  private final Set<Long> ownFiles = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Cluster> cluster = new CompletableFuture<>();

  /// @param seed has files that members can fetch from the coordinator
  /// @param remove takes a member out of the cluster for good
  public Replicas(
      Endpoint endpoint,
      Term term,
      ClusterView view,
      @Nullable SegmentFolder seed,
      IntConsumer remove) {
    if (seed != null) {
      ownFiles.addAll(seed.list());
      var _ = new SegmentCopies(endpoint, seed);
    }
    this.endpoint = endpoint;
    holdings = new Holdings(term.contents().version());
    Attendance known = new Attendance(view, holdings);
    attendance = known;
    copier = new Copier(endpoint, holdings, threads, () -> known.lineup().usable(), ownFiles);
    upkeep =
        new Upkeep(
            attendance,
            holdings,
            copier,
            term::requireLease,
            member -> {
              if (!cluster.join().hasQueriesWith(member)) {
                remove.accept(member);
              }
            });
    reception =
        new Reception(endpoint, term, holdings, attendance, copier, upkeep, threads, cluster);
  }

  /// @param memory pays for the rows that arrive
  public Replicas start(MemoryAccount memory) {
    endpoint.start(reception, memory);
    return this;
  }

  /// Comes before the first view.
  public void attach(Cluster attached) {
    cluster.complete(attached);
    upkeep.start();
  }

  public void see(ClusterView view) {
    attendance.see(view);
    Neighbours.keep(endpoint, view);
    upkeep.wake();
  }

  /// Waits for a while until so many members can be used, and then until all that are live can.
  public void awaitMembers(int count) {
    attendance.await(lineup -> lineup.usable().size() >= count, START_TIME);
    attendance.await(
        lineup ->
            lineup.view().members().stream()
                .filter(Member::isLive)
                .map(Member::id)
                .allMatch(lineup.usable()::contains),
        WELCOME_TIME);
  }

  /// Waits until every file has all its copies, and from then on does without the seed. False if it
  /// was closed before.
  public boolean awaitCopies() {
    boolean isSafe = upkeep.awaitSafety();
    if (isSafe) {
      ownFiles.clear();
    }
    return isSafe;
  }

  public void stopUpkeep() {
    upkeep.close();
  }

  @Override
  public List<NodeStatus> statuses() {
    return attendance.lineup().statuses();
  }

  /// Puts a verified and synced copy of a file into a folder of this process.
  public void download(SegmentInfo file, SegmentFolder folder) {
    try {
      SegmentCopies.download(
          endpoint, copier.sourceOf(holdings.find(file.id()).orElseThrow()), file, folder);
    } catch (SluiceException failure) {
      throw reception.mended(failure);
    }
  }

  @Override
  public Roster roster() {
    return attendance.lineup().roster();
  }

  @Override
  public boolean isElastic() {
    return true;
  }

  @Override
  public void ensure(int member, Supplier<List<Long>> segmentIds) {
    if (attendance.lineup().usable().isEmpty()) {
      throw new SluiceException(SqlState.CONNECTION_FAILURE, "no data node is up");
    }
    if (copier.supply(member, segmentIds.get())) {
      upkeep.wake();
    }
  }

  @Override
  public void adopt(TableDefinition table, Map<Integer, List<SegmentInfo>> byMember) {
    List<Holding> files = new ArrayList<>();
    byMember.forEach((writer, segments) -> files.addAll(holdings.admit(table, writer, segments)));
    for (int attempt = 1; ; attempt++) {
      Lineup lineup = attendance.lineup();
      if (!byMember.isEmpty() && lineup.usable().size() < lineup.replicaCount()) {
        throw tooFew(lineup);
      }
      if (files.isEmpty()) {
        return;
      }
      List<SluiceException> failures =
          copier.supplyAll(holdings.survey(_ -> byKeeper(files, lineup)));
      if (holdings.settle(files, lineup.replicaCount())) {
        if (!failures.isEmpty() || !lineup.equals(attendance.lineup()) || !lineup.isSteady()) {
          upkeep.wake();
        }
        return;
      }
      if (attempt == ADOPTION_ATTEMPTS
          || !attendance.await(next -> !next.usable().equals(lineup.usable()), NEWS_TIME)) {
        throw failures.isEmpty() ? tooFew(attendance.lineup()) : failures.getFirst();
      }
    }
  }

  @Override
  public void drop(Collection<SegmentInfo> segments) {
    holdings.forget(segments).forEach(copier::drop);
  }

  @Override
  public void limitMemory(long bytes, boolean isLower, String tempDirectory) {
    reception.limitMemory(bytes);
  }

  @Override
  public void tell(int member, Message.Notice notice) {
    endpoint.tell(member, notice);
  }

  @Override
  public <R> R ask(int member, Message.Request<R> request) {
    return request(member, request).get();
  }

  @Override
  public <R> Supplier<R> request(int member, Message.Request<R> request) {
    Supplier<R> answer = endpoint.request(member, request);
    return () -> {
      try {
        return answer.get();
      } catch (SluiceException failure) {
        throw reception.mended(failure);
      }
    };
  }

  @Override
  public void close() {
    upkeep.close();
    endpoint.close();
    threads.shutdown();
  }

  private static Map<Integer, List<Long>> byKeeper(List<Holding> files, Lineup lineup) {
    Map<Integer, List<Long>> byKeeper = new HashMap<>();
    for (Holding file : files) {
      lineup
          .keepers(file)
          .forEach(
              member ->
                  byKeeper.computeIfAbsent(member, _ -> new ArrayList<>()).add(file.segment.id()));
    }
    return byKeeper;
  }

  private static SluiceException tooFew(Lineup lineup) {
    return new SluiceException(
            SqlState.CONNECTION_FAILURE,
            "a write needs %d data nodes for its copies, and %d can be used"
                .formatted(lineup.replicaCount(), lineup.usable().size()))
        .hint("Start the nodes that sluice_nodes shows as down, or add one.");
  }
}
