package io.sluice.bench;

import java.util.ArrayList;
import java.util.List;

/// A number of nodes, a distribution for the tables, and the first kind of plan that is allowed.
public record Layout(int nodes, Distribution distribution, Kind kind) {
  /// `-Dsluice.layouts=all` has tests use every layout, where they otherwise take a sample.
  public static final boolean USES_ALL = "all".equals(System.getProperty("sluice.layouts"));

  public static final List<Integer> NODE_COUNTS = List.of(2, 3, 5);

  public enum Distribution {
    HASH,
    ROUNDROBIN,
    REPLICATION
  }

  public enum Kind {
    FQS,
    STREAM,
    REMOTE_QUERY;

    public List<String> settings() {
      return List.of(
          "SET enable_fast_query_shipping = " + (this == FQS),
          "SET enable_stream_operator = " + (this != REMOTE_QUERY));
    }
  }

  public static List<Layout> all() {
    List<Layout> all = new ArrayList<>();
    for (int nodes : NODE_COUNTS) {
      for (Distribution distribution : Distribution.values()) {
        for (Kind kind : Kind.values()) {
          all.add(new Layout(nodes, distribution, kind));
        }
      }
    }
    return all;
  }
}
