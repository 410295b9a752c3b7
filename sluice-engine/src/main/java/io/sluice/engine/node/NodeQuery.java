package io.sluice.engine.node;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.link.Frame;
import io.sluice.exchange.spool.SpoolFiles;
import io.sluice.exchange.spool.TempFiles;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.query.Contribution;
import io.sluice.exec.query.LinkId;
import io.sluice.exec.query.NodeExecution;
import io.sluice.exec.query.NodeServices;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.files.PartitionedWriter;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.explain.OperatorProfile;
import io.sluice.plan.function.FunctionId;
import io.sluice.storage.RowIds;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableWriter;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// One query on one node: its execution, and the tables and files that it reads and writes there.
final class NodeQuery implements NodeServices {
  private final Node node;
  private final Message.Prepare request;
  private final MemoryAccount memory;
  private final TempFiles tempFiles;
  private final NodeExecution execution;
  private final Map<Integer, TableWriter> tableWriters = new HashMap<>();
  private final Map<Long, RowIds> deletedRows = new ConcurrentHashMap<>();
  private final JavaKernels javaKernels;
  private Runnable commitFiles = () -> {};
  private Runnable closeFiles = () -> {};

  NodeQuery(Node node, Message.Prepare request, Map<FunctionId, Kernel> ownKernels) {
    javaKernels = ownKernels.isEmpty() ? node.javaKernels() : node.javaKernels().with(ownKernels);
    this.node = node;
    this.request = request;
    memory = node.memory().newChild();
    tempFiles = new TempFiles(tempDirectory(), request.tempSpace().quotaBytes());
    execution = new NodeExecution(request.plan(), request.settings(), this, this::reportFailure);
  }

  void build() {
    execution.build();
    if (RunningQuery.changesData(request.plan())) {
      execution.whenWritten(this::reportWritten);
    }
  }

  NodeExecution execution() {
    return execution;
  }

  void failIfItNeeds(int member) {
    if (request.settings().nodes().stream()
        .anyMatch(each -> request.roster().member(each) == member)) {
      reportFailure(Transport.lost(member));
    }
  }

  /// Puts what `COPY TO` wrote in its place.
  void commitFiles() {
    commitFiles.run();
  }

  Message.Usage finish(boolean isCommitted) {
    execution.close();
    tableWriters.values().forEach(isCommitted ? TableWriter::abandon : TableWriter::discard);
    closeFiles.run();
    return usage(request.settings().isProfiled() ? execution.profiles() : List.of());
  }

  Message.Usage usage(List<OperatorProfile> profiles) {
    return new Message.Usage(profiles, memory.peakBytes(), tempFiles.totalBytes());
  }

  @Override
  public int node() {
    return request.node();
  }

  @Override
  public ShardMap shards() {
    return request.roster().shards();
  }

  @Override
  public Executor executor() {
    return node.executor();
  }

  @Override
  public MemoryAccount memory() {
    return memory;
  }

  @Override
  public JavaKernels javaKernels() {
    return javaKernels;
  }

  @Override
  public SpoolFiles spoolFiles() {
    return tempFiles;
  }

  @Override
  public MorselSource scan(
      int operator,
      Relation relation,
      List<Integer> ordinals,
      List<ColumnFilter> filters,
      QueryContext query) {
    return switch (relation) {
      case TableDefinition table ->
          node.store()
              .scan(
                  table,
                  requireNonNull(request.scans().get(operator)).morsels(),
                  ordinals,
                  filters,
                  query);
      case FileSet files -> node.files().scan(files, ordinals, filters, query);
    };
  }

  @Override
  public long tableRows(int operator) {
    return requireNonNull(request.tableRows().get(operator));
  }

  @Override
  public MorselFeed.@Nullable Lanes lanes(int operator) {
    Message.ScanShare share = request.scans().get(operator);
    return share == null ? null : share.lanes();
  }

  @Override
  public Sink tableWriter(int operator, TableDefinition table, QueryContext query) {
    return tableWriters.computeIfAbsent(
        operator, _ -> node.store().newWriter(table, shards(), node(), query, tempDirectory()));
  }

  @Override
  public LongPredicate newDeleter(TableDefinition table) {
    return deletedRows.computeIfAbsent(table.id(), _ -> new RowIds()).newAdder();
  }

  @Override
  public BlockWriter fileWriter(Plan.Export export, QueryContext query) {
    BlockWriter writer =
        node.files().writer(export.target(), export.names(), Column.types(export.columns()), query);
    commitFiles = writer::commit;
    closeFiles = writer::close;
    return writer;
  }

  @Override
  public Sink partitionedWriter(Plan.Export export, QueryContext query) {
    PartitionedWriter writer =
        node.files()
            .partitionedWriter(
                export.target(), export.names(), Column.types(export.columns()), query);
    commitFiles = writer::commit;
    closeFiles = writer::close;
    return writer;
  }

  @Override
  public void send(LinkId link, Frame frame) {
    int peer = frame instanceof Frame.Forward ? link.receiver() : link.sender();
    if (peer == node()) {
      execution.accept(link, frame);
    } else {
      tell(peer, query -> new Message.StreamFrame(query, link, frame));
    }
  }

  @Override
  public void send(int peer, Contribution contribution) {
    tell(peer, query -> new Message.Contribute(query, contribution));
  }

  private void reportWritten() {
    Map<Integer, List<SegmentInfo>> segments = new HashMap<>();
    tableWriters.forEach((operator, writer) -> segments.put(operator, writer.segments()));
    Map<Long, Map<Long, BitSet>> deleted = new HashMap<>();
    deletedRows.forEach((table, ids) -> deleted.put(table, ids.toPages()));
    tellCoordinator(
        query -> new Message.Written(query, node.id(), segments, deleted, execution.writtenRows()));
  }

  private void reportFailure(SluiceException cause) {
    tellCoordinator(query -> new Message.Failed(query, cause.report()));
  }

  /// A coordinator that cannot be reached has given the query up, or soon will.
  private void tellCoordinator(LongFunction<Message.Notice> progress) {
    Transport.ifReachable(() -> tell(NodeServices.coordinatorOf(shards()), progress));
  }

  /// @param notice for the id that the query has there
  private void tell(int peer, LongFunction<Message.Notice> notice) {
    Roster roster = request.roster();
    node.transport().tell(roster.member(peer), notice.apply(roster.idOn(peer, request.query())));
  }

  private Path tempDirectory() {
    return node.tempDirectory(request.tempSpace().directory());
  }
}
