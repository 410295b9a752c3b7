package io.sluice.engine.sequence;

import io.sluice.data.error.SluiceException;
import io.sluice.plan.catalog.SequenceDefinition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/// The positions of a database's sequences, which the coordinator alone has. Thread-safe.
public final class Counters {
  private final SequenceLog log;

  /// An entry goes once no version of the catalog holds its key.
  private final Map<SequenceDefinition.Counter, Counter> used =
      Collections.synchronizedMap(new WeakHashMap<>());

  public Counters(SequenceLog log) {
    this.log = log;
  }

  public SequenceDefinition.Position position(SequenceDefinition sequence) {
    Counter counter = used.get(sequence.counter());
    return counter == null ? logged(sequence) : counter.position();
  }

  /// Takes back what was logged ahead, so that the next open leaves no gap. No statement may be
  /// running.
  public void close() {
    Map<Long, SequenceDefinition.Position> exact = new HashMap<>();
    used.forEach(
        (key, counter) -> {
          if (counter.isKeptIn(log)) {
            counter.giveBack().ifPresent(position -> exact.put(key.id(), position));
          }
        });
    try {
      if (!exact.isEmpty()) {
        log.record(exact);
      }
    } catch (SluiceException _) {
      // On a full or failed disk the gap stays, and the database must still close.
    }
  }

  Counter of(SequenceDefinition sequence) {
    return used.computeIfAbsent(
        sequence.counter(), key -> new Counter(key.id(), logged(sequence), logOf(sequence)));
  }

  private SequenceDefinition.Position logged(SequenceDefinition sequence) {
    return logOf(sequence)
        .position(sequence.counter().id())
        .orElse(new SequenceDefinition.Position(sequence.counter().first(), false));
  }

  private SequenceLog logOf(SequenceDefinition sequence) {
    return sequence.isTemporary() ? SequenceLog.NONE : log;
  }
}
