package io.sluice.cluster.coordination;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/// The nodes that hold the catalog, as one term reads and changes them: a [Checkpoint], and the
/// [LogEntry]s after it. A request whose answer is lost is sent again, and takes effect once.
final class StoredCatalog {
  private static final int DELETIONS_PER_REQUEST = 1000;
  private static final int READS_IN_FLIGHT = 64;

  /// @param log the chunks of the writes that are complete
  record Loaded(Checkpoint checkpoint, List<byte[]> chunks, List<byte[]> log) {}

  private final ZooKeeperSession session;
  private final Lease lease;

  StoredCatalog(ZooKeeperSession session, Lease lease) {
    this.session = session;
    this.lease = lease;
  }

  static SluiceException unknownOutcome(Throwable cause) {
    return new SluiceException(
            SqlState.TRANSACTION_RESOLUTION_UNKNOWN,
            "the coordinator stepped down during a commit, whose outcome is unknown")
        .hint("Connect to the active coordinator, and look whether the changes are there.")
        .causedBy(cause);
  }

  /// It removes the write that the last term left unfinished.
  Loaded load() throws KeeperException {
    Checkpoint checkpoint =
        session.retry(
            zooKeeper -> Checkpoint.decode(zooKeeper.getData(Znodes.CATALOG, false, null)));
    long first = checkpoint.firstEntry();
    long end =
        session.retry(zooKeeper -> zooKeeper.getChildren(Znodes.LOG, false)).stream()
            .mapToLong(name -> Long.parseLong(name) + 1)
            .reduce(first, Math::max);
    List<LogEntry> log =
        new ArrayList<>(
            read(LongStream.range(first, end).mapToObj(LogEntry::pathOf).toList()).stream()
                .map(LogEntry::decode)
                .toList());
    // The highest goes first, so that a crash leaves no gap.
    while (!log.isEmpty() && !log.getLast().isLast()) {
      log.removeLast();
      String unfinished = LogEntry.pathOf(first + log.size());
      delete(Znodes.LOG, unfinished::equals);
    }
    return new Loaded(
        checkpoint, read(checkpoint.paths()), log.stream().map(LogEntry::chunk).toList());
  }

  /// Throws `KeeperException` if the write that the entry belongs to is certainly not committed,
  /// and 08007 if it may be.
  void append(long number, byte[] chunk, boolean isLast) throws KeeperException {
    List<Op> steps =
        lease.fenced(
            List.of(
                session.create(
                    LogEntry.pathOf(number), new LogEntry(lease.epoch(), isLast, chunk).encode())));
    AtomicInteger attempts = new AtomicInteger();
    try {
      var _ =
          session.retry(
              zooKeeper -> {
                attempts.incrementAndGet();
                return zooKeeper.multi(steps);
              });
    } catch (KeeperException failure) {
      boolean isInDoubt =
          attempts.get() > 1 || attempts.get() == 1 && ZooKeeperSession.isLost(failure);
      // The epoch is checked first, and in this one no other has written.
      if (isInDoubt && failure.code() == KeeperException.Code.NODEEXISTS) {
        return;
      }
      lease.end(failure);
      if (!isInDoubt || !isLast || !wasAppended(number, failure)) {
        throw failure;
      }
    }
  }

  /// Replaces the checkpoint, and the entries before `firstEntry`.
  Checkpoint checkpoint(Contents contents, long firstEntry) throws KeeperException {
    Checkpoint next = Checkpoint.write(session, contents, firstEntry, lease::fenced);
    var _ =
        session.retry(
            zooKeeper -> {
              Stat stat = new Stat();
              byte[] before = zooKeeper.getData(Znodes.CATALOG, false, stat);
              // The version keeps a late copy of this request from undoing a later checkpoint.
              return Checkpoint.decode(before).equals(next)
                  ? List.of()
                  : zooKeeper.multi(
                      lease.fenced(
                          List.of(Op.setData(Znodes.CATALOG, next.encode(), stat.getVersion()))));
            });
    sweep(next);
    return next;
  }

  /// Deletes what the checkpoint has replaced, and the chunks of attempts that failed.
  void sweep(Checkpoint current) throws KeeperException {
    Set<String> kept = Set.copyOf(current.paths());
    delete(Znodes.CHECKPOINTS, path -> !kept.contains(path));
    delete(
        Znodes.LOG,
        path -> Long.parseLong(path.substring(Znodes.LOG.length() + 1)) < current.firstEntry());
  }

  /// Only under a later epoch is it certain that no copy of the request is still on its way.
  private boolean wasAppended(long number, KeeperException failure) {
    String path = LogEntry.pathOf(number);
    try {
      if (failure.code() == KeeperException.Code.BADVERSION) {
        Reads reads =
            session.retry(
                zooKeeper -> Reads.of(zooKeeper, Op.getData(path), Op.getData(Znodes.CATALOG)));
        if (reads.has(path)) {
          return LogEntry.decode(reads.data(path)).epoch() == lease.epoch();
        }
        if (Checkpoint.decode(reads.data(Znodes.CATALOG)).firstEntry() <= number) {
          return false;
        }
      }
    } catch (KeeperException again) {
      failure.addSuppressed(again);
    }
    throw unknownOutcome(failure);
  }

  private void delete(String parent, Predicate<String> isDead) throws KeeperException {
    for (int count = DELETIONS_PER_REQUEST; count == DELETIONS_PER_REQUEST; ) {
      count =
          session.retry(
              zooKeeper -> {
                List<Op> steps =
                    zooKeeper.getChildren(parent, false).stream()
                        .map(name -> parent + "/" + name)
                        .filter(isDead)
                        .limit(DELETIONS_PER_REQUEST)
                        .map(path -> Op.delete(path, Znodes.ANY_VERSION))
                        .toList();
                if (!steps.isEmpty()) {
                  zooKeeper.multi(lease.fenced(steps));
                }
                return steps.size();
              });
    }
  }

  /// Waiting for each answer in turn would make a takeover slow.
  private List<byte[]> read(List<String> paths) throws KeeperException {
    List<byte[]> values = new ArrayList<>();
    for (List<String> some :
        paths.stream().gather(Gatherers.windowFixed(READS_IN_FLIGHT)).toList()) {
      values.addAll(session.retry(zooKeeper -> readAtOnce(zooKeeper, some)));
    }
    return values;
  }

  private static List<byte[]> readAtOnce(ZooKeeper zooKeeper, List<String> paths)
      throws KeeperException, InterruptedException {
    List<CompletableFuture<byte[]>> answers = new ArrayList<>();
    for (String path : paths) {
      CompletableFuture<byte[]> answer = new CompletableFuture<>();
      answers.add(answer);
      zooKeeper.getData(
          path,
          false,
          (code, _, _, value, _) -> {
            if (code == KeeperException.Code.OK.intValue()) {
              answer.complete(value);
            } else {
              answer.completeExceptionally(
                  KeeperException.create(KeeperException.Code.get(code), path));
            }
          },
          null);
    }
    List<byte[]> values = new ArrayList<>();
    try {
      for (CompletableFuture<byte[]> answer : answers) {
        values.add(answer.get());
      }
    } catch (ExecutionException failure) {
      throw (KeeperException) requireNonNull(failure.getCause());
    }
    return values;
  }
}
