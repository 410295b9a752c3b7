package io.sluice.engine.sequence;

import io.sluice.plan.catalog.SequenceDefinition;
import java.util.Map;
import java.util.Optional;

/// Where the positions of sequences outlive the process. Thread-safe.
public interface SequenceLog {
  /// For a database in memory.
  SequenceLog NONE =
      new SequenceLog() {
        @Override
        public Optional<SequenceDefinition.Position> position(long counter) {
          return Optional.empty();
        }

        @Override
        public void record(Map<Long, SequenceDefinition.Position> positions) {}
      };

  /// What was last recorded for the counter of that id.
  Optional<SequenceDefinition.Position> position(long counter);

  /// Returns once the positions, by their counters' ids, are durable. A counter may belong to a
  /// sequence that is not committed yet.
  void record(Map<Long, SequenceDefinition.Position> positions);
}
