package io.sluice.engine.sequence;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.SequenceCalls;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Computes one statement's [SequenceCalls]. Thread-safe.
public final class SequenceKernels {
  /// A statement that has taken many values is likely to take this many times as many.
  private static final int GROWTH = 8;

  private final Counters counters;
  private final CurrentValues current;
  private final Collection<Definition> relations;
  private final Consumer<String> requireWritable;
  private final Map<String, SequenceDefinition> sequences = new ConcurrentHashMap<>();
  private final AtomicLong taken = new AtomicLong();

  /// @param relations those of the statement's snapshot
  /// @param requireWritable throws, naming the command, in a read-only transaction
  public SequenceKernels(
      Counters counters,
      CurrentValues current,
      Collection<Definition> relations,
      Consumer<String> requireWritable) {
    this.counters = counters;
    this.current = current;
    this.relations = relations;
    this.requireWritable = requireWritable;
  }

  public void use(Map<String, SequenceDefinition> named) {
    sequences.putAll(named);
  }

  public Map<FunctionId, Kernel> kernels() {
    return Map.of(
        SequenceCalls.NEXTVAL.id(),
        this::next,
        SequenceCalls.CURRVAL.id(),
        Kernel.toLane((in, _) -> currentValue(sequence(in))),
        SequenceCalls.SETVAL.id(),
        Kernel.toLane(this::set),
        SequenceCalls.LASTVAL.id(),
        Kernel.toLane((_, _) -> lastValue()));
  }

  private Vector next(Arguments in) {
    SequenceDefinition sequence = toChange(in, "nextval()");
    long[] values = in.allocator().longs(in.count());
    counters.of(sequence).take(sequence, values, in.count(), GROWTH * taken.addAndGet(in.count()));
    long first = values[0];
    long last = values[in.count() - 1];
    current.advanced(sequence.id(), last);
    return sequence.rules().cycles()
        ? new LongVector(values, null, Long.MIN_VALUE, Long.MAX_VALUE)
        : new LongVector(values, null, Math.min(first, last), Math.max(first, last));
  }

  private long set(Arguments in, int row) {
    SequenceDefinition sequence = toChange(in, "setval()");
    SequenceDefinition.Rules rules = sequence.rules();
    long value = in.getLong(1, row);
    boolean isCalled = in.size() < 3 || in.getLong(2, row) != 0;
    if (value < rules.min() || value > rules.max()) {
      throw new SluiceException(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
          "setval: value %d is out of bounds for sequence \"%s\" (%d..%d)"
              .formatted(value, sequence.name(), rules.min(), rules.max()));
    }
    counters.of(sequence).set(new SequenceDefinition.Position(value, isCalled));
    if (isCalled) {
      current.set(sequence.id(), value);
    }
    return value;
  }

  private long currentValue(SequenceDefinition sequence) {
    return current
        .of(sequence.id())
        .orElseThrow(() -> undefined("currval of sequence \"" + sequence.name() + "\""));
  }

  private long lastValue() {
    return current
        .lastAdvanced()
        .filter(
            id ->
                Stream.concat(sequences.values().stream(), relations.stream())
                    .anyMatch(
                        each -> each instanceof SequenceDefinition sequence && sequence.id() == id))
        .flatMap(current::of)
        .orElseThrow(() -> undefined("lastval"));
  }

  private SequenceDefinition toChange(Arguments in, String function) {
    SequenceDefinition sequence = sequence(in);
    if (!sequence.isTemporary()) {
      requireWritable.accept(function);
    }
    return sequence;
  }

  private SequenceDefinition sequence(Arguments in) {
    return requireNonNull(sequences.get(in.getString(0, 0)));
  }

  private static SluiceException undefined(String what) {
    return new SluiceException(
        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, what + " is not yet defined in this session");
  }
}
