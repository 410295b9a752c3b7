package io.sluice.cluster.coordination;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.Decoder;
import io.sluice.engine.directory.Encoder;
import io.sluice.engine.node.Transport;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Every data node that has joined and has not been removed. Immutable.
///
/// @param rows by ascending id
record Registry(int nextId, long lastIncarnation, List<Registry.Row> rows) {
  /// @param token is kept in the node's directory
  record Row(String token, int id, long incarnation, Address address, boolean isDraining) {}

  static Registry empty(long lastSegmentId) {
    return new Registry(0, lastSegmentId >>> Member.IDS_PER_START_BITS, List.of());
  }

  static Registry decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    return new Registry(
        in.integer(),
        in.number(),
        in.list(_ -> new Row(in.text(), in.integer(), in.number(), Address.read(in), in.flag())));
  }

  byte[] encode() {
    return new Encoder()
        .number(nextId)
        .number(lastIncarnation)
        .list(
            rows,
            (out, row) ->
                row.address()
                    .write(out.text(row.token()).number(row.id()).number(row.incarnation()))
                    .flag(row.isDraining()))
        .toBytes();
  }

  Optional<Row> find(String token) {
    return rows.stream().filter(row -> row.token().equals(token)).findAny();
  }

  /// Once the node has started, for the first time or again.
  Registry joinedBy(String token, Address address) {
    Optional<Row> before = find(token);
    Row row =
        new Row(
            token,
            before.map(Row::id).orElse(nextId),
            lastIncarnation + 1,
            address,
            before.map(Row::isDraining).orElse(false));
    return with(row);
  }

  Registry draining(int id, int replicaCount) {
    Row row =
        rows.stream()
            .filter(each -> each.id() == id)
            .findAny()
            .orElseThrow(
                () ->
                    new SluiceException(
                        SqlState.UNDEFINED_OBJECT,
                        "node %s does not exist".formatted(Transport.nameOf(id))));
    if (!row.isDraining()
        && rows.stream().filter(each -> !each.isDraining()).count() <= replicaCount) {
      throw new SluiceException(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
              "cannot drain node %s: too few nodes would be left for %d replicas"
                  .formatted(Transport.nameOf(id), replicaCount))
          .hint("Add a node first.");
    }
    return with(new Row(row.token(), id, row.incarnation(), row.address(), true));
  }

  Registry without(int id) {
    return new Registry(
        nextId, lastIncarnation, rows.stream().filter(row -> row.id() != id).toList());
  }

  private Registry with(Row row) {
    return new Registry(
        Math.max(nextId, row.id() + 1),
        Math.max(lastIncarnation, row.incarnation()),
        Stream.concat(without(row.id()).rows().stream(), Stream.of(row))
            .sorted(Comparator.comparingInt(Row::id))
            .toList());
  }
}
