package io.sluice.engine.node;

import io.sluice.data.error.SluiceException;
import io.sluice.exchange.link.Frame;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.query.Contribution;
import io.sluice.exec.query.ExecutionSettings;
import io.sluice.exec.query.LinkId;
import io.sluice.exec.query.Progress;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.FileVersion;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.explain.OperatorProfile;
import io.sluice.storage.ColumnSummary;
import io.sluice.storage.Morsel;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.key.KeyBlockSearch;
import io.sluice.storage.key.KeyEntries;
import io.sluice.storage.key.KeyReader;
import io.sluice.storage.key.KeySearch;
import io.sluice.storage.key.StoredRow;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What one node tells or asks another. Every message can be encoded by [MessageCodec].
public sealed interface Message {
  /// Needs no answer, and its sender does not wait for its effect.
  sealed interface Notice extends Message {}

  /// Its sender waits for the answer, or for the error.
  sealed interface Request<R> extends Message {
    R answer(Node node);
  }

  /// The answer that says only that the request is done.
  record Done() {}

  /// Builds a node's part of a query.
  ///
  /// @param node the receiver's number in the roster
  /// @param scans what this node reads, for each table scan by its operator index
  /// @param tableRows the size of each scan's table
  record Prepare(
      long query,
      int node,
      Roster roster,
      Plan plan,
      ExecutionSettings settings,
      TempSpace tempSpace,
      Map<Integer, ScanShare> scans,
      Map<Integer, Long> tableRows)
      implements Request<Done> {
    @Override
    public Done answer(Node receiver) {
      receiver.prepare(this);
      return new Done();
    }

    List<Long> segmentIds() {
      return scans.values().stream()
          .flatMap(share -> share.morsels().stream())
          .flatMap(morsel -> morsel.slices().stream())
          .map(Morsel.Slice::segmentId)
          .toList();
    }
  }

  record TempSpace(String directory, long quotaBytes) {}

  record ScanShare(List<Morsel> morsels, MorselFeed.@Nullable Lanes lanes) {}

  record Start(long query) implements Notice {}

  record StreamFrame(long query, LinkId link, Frame frame) implements Notice {}

  record Contribute(long query, Contribution contribution) implements Notice {}

  /// Stops a query's tasks at once.
  record Abort(long query, SluiceException.Report cause) implements Notice {}

  /// Ends a query and frees it. What it wrote stays only if the commit succeeded.
  record Finish(long query, boolean isCommitted) implements Request<Usage> {
    @Override
    public Usage answer(Node node) {
      return node.finish(query, isCommitted);
    }
  }

  /// Asks what a query has used so far.
  record Measure(long query) implements Request<Usage> {
    @Override
    public Usage answer(Node node) {
      return node.measure(query);
    }
  }

  /// Asks how far a query has come.
  record AskProgress(long query) implements Request<Progress> {
    @Override
    public Progress answer(Node node) {
      return node.progress(query);
    }
  }

  record Usage(List<OperatorProfile> profiles, long peakBytes, long spilledBytes) {
    static final Usage NONE = new Usage(List.of(), 0, 0);

    /// Without profiles.
    public static Usage total(List<Usage> usages) {
      long peak = 0;
      long spilled = 0;
      for (Usage usage : usages) {
        peak += usage.peakBytes;
        spilled += usage.spilledBytes;
      }
      return new Usage(List.of(), peak, spilled);
    }
  }

  record Summarize(TableDefinition table, List<Long> segments, int ordinal)
      implements Request<ColumnSummary> {
    @Override
    public ColumnSummary answer(Node node) {
      return node.store().summarize(table, segments, ordinal);
    }
  }

  record LookAtFiles(List<FileVersion> files) implements Request<FilesSeen> {
    @Override
    public FilesSeen answer(Node node) {
      return new FilesSeen(SharedFiles.fingerprint(node.files(), files));
    }
  }

  /// @param fingerprint null if the node cannot read them all
  record FilesSeen(@Nullable Long fingerprint) {}

  record SearchKeys(KeySearch search) implements Request<KeyEntries> {
    @Override
    public KeyEntries answer(Node node) {
      return KeyBlockSearch.run(node.store(), search);
    }
  }

  record ReadKey(TableDefinition table, List<Integer> ordinals, StoredRow row)
      implements Request<List<@Nullable Object>> {
    @Override
    public List<@Nullable Object> answer(Node node) {
      return KeyReader.read(node.store(), table, ordinals, row, node.memory());
    }
  }

  /// Moves tables to the directory while they take more of `memory_limit` than their share.
  record FitTables(String tempDirectory) implements Request<Done> {
    @Override
    public Done answer(Node node) {
      node.store().fitLimit(Path.of(tempDirectory));
      return new Done();
    }
  }

  /// Hands a node segments that are stored already. Its new ids will come after `lastId`.
  record RegisterSegments(List<SegmentInfo> segments, long lastId) implements Request<Done> {
    @Override
    public Done answer(Node node) {
      node.store().continueAfter(lastId);
      segments.forEach(node.store()::register);
      return new Done();
    }
  }

  /// Frees segments that no snapshot needs.
  record DropSegments(List<Long> segments) implements Notice {}

  /// To the coordinator, about a query that it runs.
  sealed interface Outcome extends Notice {
    long query();
  }

  record Failed(long query, SluiceException.Report cause) implements Outcome {}

  /// One node has written all its rows.
  ///
  /// @param segments those of each insert, by its operator index
  /// @param deleted for each table's id, the ids of the rows that it marked
  /// @param countedRows its part of the count for the command tag, unless that counts an insert
  record Written(
      long query,
      int member,
      Map<Integer, List<SegmentInfo>> segments,
      Map<Long, Map<Long, BitSet>> deleted,
      long countedRows)
      implements Outcome {}
}
