package io.sluice.exec.query;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exec.pipeline.BlockScan;
import io.sluice.exec.pipeline.BlockSink;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.LineWriter;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import java.util.List;
import java.util.function.Function;

/// Connects `COPY TO` to its rows. The file is the coordinator's, but where it consists of lines,
/// the data nodes that have the rows format them and send lines in their place.
record ExportWiring(QueryGraph graph, WriteWiring writes) {
  private static final List<Column> LINES = List.of(new Column(-1, "line", SqlType.BYTEA));

  /// What the senders of a stream put into it.
  static Flow sent(QueryGraph graph, Plan.Stream stream, Flow rows) {
    if (graph.root instanceof Plan.Export export
        && export.input() == stream
        && gathersWholeRows(graph, export)
        && graph.services.fileWriter(export, graph.workers) instanceof LineWriter writer) {
      graph.profiler().detail(export, "Formatted On", "datanodes");
      return rows.decompressed()
          .select(export.columns())
          .mapped(
              (chunk, scratch) ->
                  new Chunk(new Vector[] {writer.format(chunk, scratch)}, chunk.rowCount()),
              LINES);
    }
    return rows;
  }

  /// Whether the coordinator needs to look at no value.
  private static boolean gathersWholeRows(QueryGraph graph, Plan.Export export) {
    return export == graph.root
        && export.input() instanceof Plan.Stream(_, _, Routing.Gather(var mergeKeys))
        && mergeKeys.isEmpty()
        && export.target().partitionOrdinals().isEmpty();
  }

  void export(Plan.Export export, Flow input) {
    if (!export.target().partitionOrdinals().isEmpty()) {
      Sink writer = graph.services.partitionedWriter(export, graph.workers);
      Intake intake = graph.orders.mustKeep(export.input()) ? Intake.SERIAL : Intake.UNORDERED;
      writes.write(values(export, input), Outlet.of(writer), intake, Route.Ending.REFUSES_PUSH);
      return;
    }
    BlockWriter writer = graph.services.fileWriter(export, graph.workers);
    if (gathersWholeRows(graph, export) && writer instanceof LineWriter lines) {
      Flow formatted = counted(export, input.renamed(LINES));
      inBlocks(export, formatted, writer.rowsPerBlock(), lines::newBlockOfLines);
    } else {
      inBlocks(export, values(export, input), writer.rowsPerBlock(), writer::newBlock);
    }
  }

  private Flow values(Plan.Export export, Flow input) {
    return counted(export, input.decompressed().select(export.columns()));
  }

  private Flow counted(Plan.Export export, Flow rows) {
    return writes.counted(export, rows).countedBy(graph.writtenRows());
  }

  private void inBlocks(
      Plan.Export export,
      Flow rows,
      int rowsPerBlock,
      Function<TaskContext, BlockWriter.Block> newBlock) {
    Exchange ordered =
        graph.buffer(export.input(), rows, graph.settings.budget(), Route.Ending.ACCEPTS_PUSH);
    Route blocks =
        graph.add(
            new Route(1, _ -> new BlockScan(ordered.subscribe(ScanMode.CHUNK), rowsPerBlock)));
    writes.write(
        new Flow(blocks, rows.columns()),
        Outlet.of(new BlockSink(rowsPerBlock, newBlock)),
        Intake.BATCHED,
        Route.Ending.REFUSES_PUSH);
  }
}
