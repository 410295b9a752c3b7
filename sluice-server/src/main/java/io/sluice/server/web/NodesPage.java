package io.sluice.server.web;

import io.sluice.plan.catalog.NodeStatus;
import java.util.List;
import java.util.Objects;

/// Lists the coordinators and the data nodes.
final class NodesPage {
  private NodesPage() {}

  static Html of(List<NodeStatus> nodes) {
    List<NodeStatus> data = nodes.stream().filter(node -> !node.isCoordinator()).toList();
    return Html.of(
        "<h1>Nodes</h1><div class=\"tiles\">%s%s%s</div>%s",
        Html.tile(
            data.stream().filter(NodeStatus::isUp).count() + " of " + data.size(), "data nodes up"),
        Html.tile(data.stream().mapToInt(NodeStatus::shards).sum(), "shards served"),
        Html.tile(
            nodes.size() - data.size(),
            nodes.size() - data.size() == 1 ? "coordinator" : "coordinators"),
        Html.table(
            "Name, Role, State, Address, #Process, #Shards",
            nodes.stream().map(NodesPage::row).toList(),
            "There are none."));
  }

  private static Html row(NodeStatus node) {
    return Html.of(
        "<tr><td><b>%s</b></td><td>%s</td><td>%s <span class=\"faint\">%s</span></td><td>%s</td>%s%s</tr>",
        node.name(),
        node.role(),
        Html.badge(node.state()),
        Objects.requireNonNullElse(node.note(), ""),
        node.address() == null
            ? Html.of("<span class=\"faint\">this process</span>")
            : node.address(),
        Html.number(node.pid()),
        Html.number(node.isCoordinator() ? "" : node.shards()));
  }
}
