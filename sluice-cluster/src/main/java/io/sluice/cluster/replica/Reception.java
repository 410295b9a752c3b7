package io.sluice.cluster.replica;

import io.sluice.cluster.coordination.Term;
import io.sluice.cluster.net.Call;
import io.sluice.cluster.net.Endpoint;
import io.sluice.cluster.net.Receiver;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Transport;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/// Takes what comes to a coordinator: members as they connect and leave, and their messages.
/// Thread-safe.
final class Reception implements Receiver {
  private static final System.Logger LOG = System.getLogger(Reception.class.getName());

  private final Endpoint endpoint;
  private final Term term;
  private final Holdings holdings;
  private final Attendance attendance;
  private final Copier copier;
  private final Upkeep upkeep;
  private final Executor threads;
  private final CompletableFuture<Cluster> cluster;
  private final Map<Integer, Object> welcomeLocks = new ConcurrentHashMap<>();
  private volatile long memoryLimitBytes;

  Reception(
      Endpoint endpoint,
      Term term,
      Holdings holdings,
      Attendance attendance,
      Copier copier,
      Upkeep upkeep,
      Executor threads,
      CompletableFuture<Cluster> cluster) {
    this.endpoint = endpoint;
    this.term = term;
    this.holdings = holdings;
    this.attendance = attendance;
    this.copier = copier;
    this.upkeep = upkeep;
    this.threads = threads;
    this.cluster = cluster;
  }

  /// For the members that are here, and those that come.
  void limitMemory(long bytes) {
    memoryLimitBytes = bytes;
    endpoint
        .peers()
        .forEach(
            member ->
                Transport.ifReachable(
                    () -> endpoint.call(member, new ReplicaCall.LimitMemory(bytes))));
  }

  /// Gives an error that another attempt can avoid as 08006, once a damaged copy has been put out
  /// of the way. Any other stays as it is.
  SluiceException mended(SluiceException failure) {
    Holding file = copier.damagedIn(failure.report()).orElse(null);
    if (file == null) {
      return failure;
    }
    copier.check(file);
    upkeep.wake();
    return copier.hasSource(file)
        ? new SluiceException(SqlState.CONNECTION_FAILURE, failure.report().message())
            .hint("It is being replaced from another node. Run the statement again.")
        : failure;
  }

  @Override
  public void receive(int from, Message.Notice notice) {
    if (notice instanceof Message.Failed(long query, SluiceException.Report cause)
        && cause.state() == SqlState.DATA_CORRUPTED) {
      threads.execute(
          () -> {
            SluiceException failure = new SluiceException(cause, null);
            try {
              failure = mended(failure);
            } finally {
              cluster.join().receive(new Message.Failed(query, failure.report()));
            }
          });
    } else {
      cluster.join().receive(notice);
    }
  }

  @Override
  public <R> R answer(int from, Message.Request<R> request) {
    throw new IllegalArgumentException("only a data node answers " + request);
  }

  @Override
  @SuppressWarnings("unchecked") // It gives what the call declares.
  public <R> R answer(int from, Call<R> call) {
    attendance.link(from, ((ReplicaCall.Links) call).peers());
    upkeep.wake();
    return (R) new Message.Done();
  }

  @Override
  public void connected(int member) {
    Object connection = attendance.connect(member);
    threads.execute(() -> welcome(member, connection));
  }

  @Override
  public void lost(int member) {
    LOG.log(System.Logger.Level.INFO, "node %s is down".formatted(Transport.nameOf(member)));
    attendance.lose(member);
    cluster.join().nodeLost(member);
    upkeep.wake();
  }

  @Override
  public void deposed(long newerEpoch) {
    threads.execute(term::close);
  }

  /// Takes a member's inventory. One at a time for each, or a late one would undo the next.
  private void welcome(int member, Object connection) {
    try {
      synchronized (welcomeLocks.computeIfAbsent(member, _ -> new Object())) {
        long lastId = attendance.during(member, connection, () -> holdings.lastIdOf(member));
        ReplicaCall.Inventory inventory = endpoint.call(member, new ReplicaCall.Attend(lastId));
        Holdings.Arrival arrival =
            attendance.during(member, connection, () -> holdings.arrive(member, inventory));
        copier.register(member, arrival.known());
        // With a lease now, no later coordinator can have written what the inventory lists.
        term.requireLease();
        endpoint.call(member, new ReplicaCall.Discard(inventory.visit(), arrival.orphans()));
        endpoint.call(member, new ReplicaCall.Admit(memoryLimitBytes));
        attendance.during(member, connection, () -> attendance.admit(member));
        LOG.log(System.Logger.Level.INFO, "node %s is up".formatted(Transport.nameOf(member)));
        upkeep.wake();
      }
    } catch (RuntimeException | Error failure) {
      SluiceException coded = SluiceException.from(failure);
      if (coded.state() != SqlState.CONNECTION_FAILURE) {
        LOG.log(
            System.Logger.Level.WARNING,
            "node %s cannot be used: %s".formatted(Transport.nameOf(member), coded.getMessage()));
        endpoint.disconnect(member);
      }
    }
  }
}
