package io.sluice.engine.key;

import io.sluice.data.type.SqlType;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Roster;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.key.KeyBlock;
import io.sluice.storage.key.KeyEntries;
import io.sluice.storage.key.KeySearch;
import io.sluice.storage.key.Leads;
import io.sluice.storage.key.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Asks the data nodes about one key of a table.
record KeyFinder(Cluster cluster, Roster roster, TableDefinition table, List<Integer> ordinals) {
  record Row(PlacedSegment segment, int row) {}

  interface Visitor {
    void accept(PlacedSegment segment, long entry);
  }

  /// What the nodes answered, each about its list of segments.
  record Found(List<List<PlacedSegment>> segments, List<KeyEntries> answers) {
    boolean isCut() {
      return answers.stream().anyMatch(KeyEntries::isCut);
    }

    /// Deleted rows count too.
    int size() {
      return answers.stream()
          .mapToInt(answer -> (int) answer.ends()[answer.ends().length - 1])
          .sum();
    }

    Leads leads() {
      return answers.stream().map(KeyEntries::leads).reduce(Leads.NONE, Leads::cover);
    }

    void forEachLive(Visitor visitor) {
      for (int node = 0; node < answers.size(); node++) {
        KeyEntries answer = answers.get(node);
        for (int i = 0, next = 0; i < answer.ends().length; i++) {
          PlacedSegment segment = segments.get(node).get(i);
          for (; next < answer.ends()[i]; next++) {
            long entry = answer.entries()[next];
            if (!segment.deleted().get(KeyBlock.rowOf(entry))) {
              visitor.accept(segment, entry);
            }
          }
        }
      }
    }
  }

  /// The parameters are those of a [KeySearch].
  Found search(List<PlacedSegment> segments, long[] tags, long span, Leads leads, int limit) {
    List<List<PlacedSegment>> byNode =
        List.copyOf(
            segments.stream()
                .collect(
                    Collectors.groupingBy(
                        each -> roster.nodeOf(each.info()), TreeMap::new, Collectors.toList()))
                .values());
    List<KeyEntries> answers = new ArrayList<>();
    for (List<PlacedSegment> own : byNode) {
      KeySearch search =
          new KeySearch(
              ordinals, own.stream().map(PlacedSegment::id).toList(), tags, span, leads, limit);
      answers.add(
          cluster.ask(
              roster,
              roster.nodeOf(own.getFirst().info()),
              search.segments(),
              new Message.SearchKeys(search)));
    }
    return new Found(byNode, answers);
  }

  List<@Nullable Object> read(Row row) {
    return cluster.ask(
        roster,
        roster.nodeOf(row.segment().info()),
        List.of(row.segment().id()),
        new Message.ReadKey(table, ordinals, new StoredRow(row.segment().id(), row.row())));
  }

  List<SqlType> types() {
    return ordinals.stream().map(ordinal -> table.columns().get(ordinal).type()).toList();
  }

  static SortedMap<Integer, List<PlacedSegment>> byShard(List<PlacedSegment> segments) {
    return segments.stream()
        .collect(
            Collectors.groupingBy(
                segment -> segment.info().shard(), TreeMap::new, Collectors.toList()));
  }
}
