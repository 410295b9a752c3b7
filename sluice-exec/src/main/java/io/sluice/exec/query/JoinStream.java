package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.LateStage;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.skew.KeyColumns;
import io.sluice.exec.skew.SkewRouter;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.JoinRouting.Role;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// This node's two ends of one stream of a negotiated join.
///
///     input ─▶ held while it is measured ─▶ nodes ─▶ receiver
///                                         ├▶ put aside as hot, and sent last
///                                         └▶ the receiver's own operators, if no row moves
///
/// In the last case the stream costs nothing: the senders' tasks run the receiver's branch.
final class JoinStream {
  private final QueryGraph graph;
  private final Negotiation negotiation;
  private final Role role;
  private final Channel channel;
  private final Route receiver;
  private final List<Column> sent;
  private final KeyColumns columns;
  private final Queue<LateStage> lateStages = new ConcurrentLinkedQueue<>();

  final Plan.Stream stream;
  final @Nullable SizeSurvey survey;
  final HotKeyWatch hotKeys;

  /// Opens when rows may be offered to the survey, if it is to run.
  final Gate released = Gate.ofOtherNodes();

  /// Opens when it is known where each row goes.
  final Gate routable = Gate.ofOtherNodes();

  private final Gate readable = Gate.ofOtherNodes();

  JoinStream(QueryGraph graph, StreamWiring streams, Negotiation negotiation, Plan.Stream stream) {
    this.graph = graph;
    this.negotiation = negotiation;
    this.stream = stream;
    JoinRouting routing = (JoinRouting) stream.routing();
    role = routing.role();
    sent = streams.sentColumns(stream);
    columns =
        new KeyColumns(
            graph.needed.of(stream.input()), routing.keys(), negotiation.strictKeys(role), sent);
    channel = new Channel(graph, streams, stream, 0, true);
    receiver = channel.newReceiver(() -> !isBypassed()).after(readable);
    survey = negotiation.mayMeasure(role) ? new SizeSurvey(graph, stream) : null;
    hotKeys = new HotKeyWatch(graph, streams, negotiation, stream);
    graph.onFree(() -> lateStages.forEach(LateStage::close));
    // The way may be known at once, before the receiver has the end that decides about a bypass.
    Gate.whenAllOpen(
        List.of(routable, graph.wired),
        () -> {
          if (!isBypassed()) {
            readable.open();
          }
        });
  }

  Flow receive() {
    return new Flow(receiver, sent);
  }

  /// Whether it is settled by now that no row leaves its node.
  boolean stays() {
    return routable.isOpen()
        && negotiation.way().of(role) == Move.STAY
        && negotiation.copiedKeys(role).isEmpty();
  }

  void send(Flow input) {
    List<Gate> fed = new ArrayList<>();
    // A CTE's producer must not be made to wait for the decision, which may need its rows.
    fed.add(input.endAt(onDemand(this::newEntry), Intake.UNORDERED, Route.Ending.REFUSES_PUSH));
    if (survey != null) {
      fed.getFirst().whenOpen(survey::endInput);
      fed.add(end(survey.newReader().after(routable), onDemand(this::newDispatch)));
    }
    Gate.whenAllOpen(Stream.concat(fed.stream(), Stream.of(routable)).toList(), hotKeys::endInput);

    Route last = hotKeys.newReader();
    fed.forEach(last::after);
    end(
        last.after(routable),
        onDemand(
            new Sink() {
              @Override
              public Stage newStage(TaskContext task) {
                return late(task, own -> hotKeys.newRouter(columns, channel.newStages(own), own));
              }

              @Override
              public void finish(TaskContext task) {
                if (isBypassed()) {
                  readable.open();
                } else {
                  outboxes().forEach(outbox -> outbox.finish(task));
                }
              }
            }));
  }

  private Gate end(Route route, Outlet outlet) {
    return new Flow(route, columns.input())
        .endAt(outlet, Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);
  }

  private Stage newEntry(TaskContext task) {
    Stage dispatch = newDispatch(task);
    return new ForwardingStage(
        survey == null
            ? dispatch
            : survey.newStage(task, Rows.positions(sent, columns.input()), dispatch)) {
      @Override
      public void push(Chunk chunk) {
        LateStage.await(released, task);
        next.push(chunk);
      }
    };
  }

  private Stage newDispatch(TaskContext task) {
    return late(
        task,
        own -> {
          LateStage.await(routable, own);
          return isBypassed() ? newBypass(own) : newRouter(own);
        });
  }

  private Stage newRouter(TaskContext task) {
    return new SkewRouter(
        hotKeys.rules(),
        columns,
        graph.services.shards(),
        graph.services.node(),
        channel.newStages(task),
        hotKeys.newAside(task),
        task.scratch());
  }

  private Stage newBypass(TaskContext task) {
    for (Gate gate : receiver.prerequisites) {
      if (gate != readable) {
        LateStage.await(gate, task);
      }
    }
    KeyColumns.Reader reader = columns.newReader();
    return new ForwardingStage(receiver.branch.newStage(task)) {
      @Override
      public void push(Chunk chunk) {
        next.push(reader.sent(chunk));
      }
    };
  }

  private Stage late(TaskContext task, Function<TaskContext, Stage> newStage) {
    LateStage stage = new LateStage(task, newStage);
    lateStages.add(stage);
    return stage;
  }

  /// A receiver that numbers its batches, or has one task, must do its own reading.
  private boolean isBypassed() {
    return stays() && receiver.intake == Intake.UNORDERED && receiver.maxTasks > 1;
  }

  private List<Outlet> outboxes() {
    return Stream.concat(channel.outboxes().stream(), hotKeys.outboxes().stream()).toList();
  }

  /// The sink, with the demand of whatever takes the stream's rows.
  private Outlet onDemand(Sink sink) {
    FanOut links = new FanOut();
    outboxes().forEach(links::add);
    return new Outlet() {
      @Override
      public Stage newStage(TaskContext task) {
        return sink.newStage(task);
      }

      @Override
      public void finish(TaskContext task) {
        sink.finish(task);
      }

      // Until the way is chosen, the decision waits for the rows.
      @Override
      public boolean isStarved() {
        return !routable.isOpen() || taker().isStarved();
      }

      @Override
      public boolean isWanted() {
        return taker().isWanted();
      }

      @Override
      public void onDemandChange(Runnable listener) {
        links.onDemandChange(listener);
        receiver.branch.onDemandChange(listener);
        routable.whenOpen(listener);
      }

      private Outlet taker() {
        return isBypassed() ? receiver.branch : links;
      }
    };
  }
}
