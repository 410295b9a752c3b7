package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.pipeline.Gate;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/// Lets every data node learn what each has found, such as its row count or a sample of its keys.
/// All get the same list, so all can take the same decision from it.
///
/// Every data node must make it while it builds, and contribute exactly once, even if it has no use
/// for the outcome any more.
final class Agreement {
  private final QueryGraph graph;
  private final Plan operator;
  private final Contribution.Topic topic;
  private final List<Integer> contributors;
  private final List<Integer> receivers;
  private final Map<Integer, byte[]> received = new ConcurrentHashMap<>();
  private final AtomicInteger missing;
  private final Gate reached = Gate.ofOtherNodes();

  /// @param subject tells apart the agreements of one operator
  Agreement(QueryGraph graph, Plan operator, String subject) {
    this(graph, operator, subject, graph.nodes(Site.ALL_NODES), graph.nodes(Site.ALL_NODES));
  }

  /// One in which only some nodes contribute, and only some learn. All of those make it.
  Agreement(
      QueryGraph graph,
      Plan operator,
      String subject,
      List<Integer> contributors,
      List<Integer> receivers) {
    this.graph = graph;
    topic = new Contribution.Topic(graph.operator(operator), subject);
    this.contributors = contributors;
    this.receivers = receivers;
    missing = new AtomicInteger(contributors.size());
    graph.agreements.put(topic, this);
    this.operator = operator;
  }

  /// Nobody may change the bytes afterwards.
  void contribute(byte[] finding) {
    Contribution own = new Contribution(topic, graph.services.node(), finding);
    for (int node : receivers) {
      if (node != own.sender()) {
        graph.profiler().counter(operator, "Bytes Sent", () -> finding.length);
        graph.services.send(node, own);
      }
    }
    if (receivers.contains(own.sender())) {
      accept(own);
    }
  }

  /// Opens once all nodes have contributed, perhaps on a thread of the transport. So only start
  /// pipelines after it, and do the work in them.
  Gate reached() {
    return reached;
  }

  /// In the order of the contributors.
  List<byte[]> findings() {
    return contributors.stream().map(node -> requireNonNull(received.get(node))).toList();
  }

  void accept(Contribution contribution) {
    received.put(contribution.sender(), contribution.finding());
    if (missing.decrementAndGet() == 0) {
      reached.open();
    }
  }
}
