package io.sluice.engine.node;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.exchange.task.Caller;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.query.ExecutionSettings;
import io.sluice.exec.query.Progress;
import io.sluice.exec.query.ResultCursor;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionId;
import io.sluice.storage.Deletion;
import io.sluice.storage.RowIds;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableChange;
import io.sluice.storage.TableManifest;
import io.sluice.storage.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One plan on the cluster, as its coordinator runs it: every node prepares, then every node
/// starts; the first failure anywhere stops all; and what was written stays only after a commit.
///
/// Any thread may abort it. The other methods are for one thread at a time.
public final class RunningQuery {
  private final Cluster cluster;
  private final Members members;
  private final Roster roster;
  private final long id;
  private final PlacedPlan placed;
  private Map<FunctionId, Kernel> ownKernels = Map.of();
  private final Plan plan;

  /// The data nodes that take part, apart from the coordinator.
  private final List<Integer> others;

  private final CompletableFuture<SluiceException> failure = new CompletableFuture<>();
  private final CompletableFuture<List<Message.Written>> written = new CompletableFuture<>();
  private final List<Message.Written> reports = new CopyOnWriteArrayList<>();
  private @Nullable NodeQuery local;
  private @Nullable Function<TableDefinition, TableManifest> manifests;
  private boolean isCommitted;

  /// What the statement did to one table. A table that it inserts into twice has two.
  public record Write(TableDefinition table, TableChange change) {}

  RunningQuery(Cluster cluster, long id, PlacedPlan placed, Roster roster) {
    this.roster = roster;
    members = cluster.members();
    this.cluster = cluster;
    this.id = id;
    this.placed = placed;
    plan = placed.plan();
    others = placed.kind() == PlacedPlan.Kind.LOCAL ? List.of() : placed.nodes();
  }

  /// Whether the plan writes a table or a file, and so ends in a commit.
  public static boolean changesData(Plan plan) {
    return plan instanceof Plan.Export || Plans.writes(plan);
  }

  /// Gives the coordinator's part functions of this one statement, before it starts.
  public void provide(Map<FunctionId, Kernel> kernels) {
    ownKernels = kernels;
  }

  public void start(
      ExecutionSettings settings,
      Message.TempSpace tempSpace,
      Function<TableDefinition, TableManifest> manifests,
      Map<Integer, TableRows> scans) {
    this.manifests = manifests;
    ScanShares shares = new ScanShares(placed, roster.shards(), scans);
    IntFunction<Message.Prepare> prepare =
        node ->
            new Message.Prepare(
                roster.idOn(node, id),
                node,
                roster,
                plan,
                settings,
                tempSpace,
                shares.of(node),
                shares.tableRows());
    NodeQuery own =
        cluster.coordinator().prepare(prepare.apply(cluster.coordinator().id()), ownKernels);
    local = own;
    askOthers(
        node -> {
          Message.Prepare request = prepare.apply(node);
          members.ensure(roster.member(node), request::segmentIds);
          return request;
        },
        _ -> {});
    // Only now is there anything to stop. A failure that came earlier stops it at once.
    var _ = failure.thenAccept(cause -> stopEverywhere(own, cause));
    // A data node may do all its work before the message returns, so its rows must have a way.
    own.execution().start();
    others.forEach(
        node -> members.tell(roster.member(node), new Message.Start(roster.idOn(node, id))));
  }

  public void abort(SluiceException cause) {
    failure.complete(cause);
  }

  /// Makes a statement's writes visible, all or none.
  public interface Publisher {
    /// Applies the writes in their order, and runs `placeFiles` once nothing else can fail.
    void publish(List<Write> writes, Runnable placeFiles);
  }

  /// Waits until every node has written its rows, and publishes them. Returns the row count for the
  /// command tag.
  public long commitTo(Publisher publisher) {
    List<Message.Written> all = awaitWritten();
    NodeQuery own = requireNonNull(local);
    long rowCount = countedRows(all);
    List<Plan> nodes = Plans.preorder(plan);
    List<Write> writes = new ArrayList<>();
    nodes.stream()
        .flatMap(
            node -> node instanceof Plan.Delete delete ? Stream.of(delete.table()) : Stream.empty())
        .distinct()
        .forEach(table -> deletionFrom(table, all).ifPresent(writes::add));
    // The rows of CTEs go in first, as they may be for a table that the root replaces.
    for (int operator = nodes.size() - 1; operator >= 0; operator--) {
      if (nodes.get(operator) instanceof Plan.Insert insert) {
        List<SegmentInfo> added = segmentsOf(operator, all);
        writes.add(new Write(insert.table(), new TableChange(added, List.of())));
        if (insert == Plans.countedWrite(plan)) {
          rowCount = TableManifest.empty(insert.table()).append(added).rowCount();
        }
      }
    }
    try {
      for (int operator = 0; operator < nodes.size(); operator++) {
        if (nodes.get(operator) instanceof Plan.Insert insert) {
          members.adopt(insert.table(), segmentsByMember(operator, all));
        }
      }
      publisher.publish(writes, own::commitFiles);
      isCommitted = true;
    } finally {
      if (!isCommitted) {
        members.drop(writes.stream().flatMap(write -> write.change().added().stream()).toList());
      }
    }
    return rowCount;
  }

  private long countedRows(List<Message.Written> all) {
    LongStream counts = all.stream().mapToLong(Message.Written::countedRows);
    boolean isRepeatedOnEachNode =
        placed.kind() == PlacedPlan.Kind.FQS
            && plan instanceof Plan.Insert insert
            && insert.table().distribution() instanceof Distribution.Replication;
    return isRepeatedOnEachNode ? counts.max().orElseThrow() : counts.sum();
  }

  /// A row that any node has marked goes from every replica.
  private Optional<Write> deletionFrom(TableDefinition table, List<Message.Written> all) {
    RowIds ids = new RowIds();
    all.forEach(report -> ids.addAll(report.deleted().getOrDefault(table.id(), Map.of())));
    List<Deletion> deleted = requireNonNull(manifests).apply(table).locate(ids);
    return deleted.isEmpty()
        ? Optional.empty()
        : Optional.of(new Write(table, new TableChange(List.of(), deleted)));
  }

  private static List<SegmentInfo> segmentsOf(int operator, List<Message.Written> reports) {
    return reports.stream()
        .flatMap(report -> report.segments().getOrDefault(operator, List.of()).stream())
        .toList();
  }

  private static Map<Integer, List<SegmentInfo>> segmentsByMember(
      int operator, List<Message.Written> reports) {
    Map<Integer, List<SegmentInfo>> byMember = new HashMap<>();
    for (Message.Written report : reports) {
      for (SegmentInfo segment : report.segments().getOrDefault(operator, List.of())) {
        byMember.computeIfAbsent(report.member(), _ -> new ArrayList<>()).add(segment);
      }
    }
    return byMember;
  }

  public ResultCursor result() {
    return requireNonNull(requireNonNull(local).execution().result());
  }

  /// Stops what still runs and frees the query on every node. Returns what each node used.
  public List<Message.Usage> finish() {
    abort(SluiceException.statementClosed());
    List<Message.Usage> usages = new ArrayList<>();
    try {
      Transport.ifReachable(
          () ->
              askOthers(
                  node -> new Message.Finish(roster.idOn(node, id), isCommitted), usages::add));
    } finally {
      cluster.forget(id);
      usages.add(cluster.coordinator().finish(id, isCommitted));
    }
    return usages;
  }

  /// What it has used so far, on the nodes that answer. Any thread may ask.
  public List<Message.Usage> measure() {
    List<Message.Usage> usages = new ArrayList<>(List.of(cluster.coordinator().measure(id)));
    Transport.ifReachable(
        () -> askOthers(node -> new Message.Measure(roster.idOn(node, id)), usages::add));
    return usages;
  }

  /// How far it has come, on the nodes that answer. Any thread may ask.
  public Progress progress() {
    List<Progress> parts = new ArrayList<>();
    Transport.ifReachable(
        () -> askOthers(node -> new Message.AskProgress(roster.idOn(node, id)), parts::add));
    return parts.stream().reduce(cluster.coordinator().progress(id), Progress::plus);
  }

  boolean involves(int member) {
    return others.stream().anyMatch(node -> roster.member(node) == member);
  }

  void accept(Message.Outcome outcome) {
    switch (outcome) {
      case Message.Failed failed -> {
        SluiceException cause = new SluiceException(failed.cause(), null);
        // Once all is written the statement commits, and what still runs is needed by no one.
        if (written.completeExceptionally(cause)) {
          abort(cause);
        }
      }
      case Message.Written report -> {
        reports.add(report);
        if (reports.size() > others.size()) {
          written.complete(reports);
        }
      }
    }
  }

  /// Asks them at once, and raises a failure only when all have answered or failed.
  private <R> void askOthers(IntFunction<Message.Request<R>> request, Consumer<R> receiver) {
    List<SluiceException> failures = new ArrayList<>();
    List<Supplier<R>> answers = new ArrayList<>();
    for (int node : others) {
      try {
        answers.add(members.request(roster.member(node), request.apply(node)));
      } catch (SluiceException failed) {
        failures.add(failed);
      }
    }
    for (Supplier<R> answer : answers) {
      try {
        receiver.accept(answer.get());
      } catch (SluiceException failed) {
        failures.add(failed);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  private List<Message.Written> awaitWritten() {
    try {
      return written.get();
    } catch (ExecutionException failed) {
      throw SluiceException.from(requireNonNull(failed.getCause()));
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    }
  }

  private void stopEverywhere(NodeQuery own, SluiceException cause) {
    own.execution().abort(cause);
    for (int node : others) {
      Transport.ifReachable(
          () ->
              members.tell(
                  roster.member(node), new Message.Abort(roster.idOn(node, id), cause.report())));
    }
    written.completeExceptionally(cause);
  }
}
