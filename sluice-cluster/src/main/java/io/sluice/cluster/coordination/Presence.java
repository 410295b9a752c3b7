package io.sluice.cluster.coordination;

import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/// An ephemeral node that says that a process is there. Each of its sessions makes its own, since
/// one that it has given up may linger.
record Presence(String parent, String name, byte[] data) {
  static String nameOf(String child) {
    return child.substring(0, child.lastIndexOf('@'));
  }

  /// The session must have been connected, or it has no id yet.
  void announce(ZooKeeperSession session, ZooKeeper zooKeeper)
      throws KeeperException, InterruptedException {
    var _ =
        session.createIfAbsent(
            zooKeeper,
            "%s/%s@%x".formatted(parent, name, zooKeeper.getSessionId()),
            data,
            CreateMode.EPHEMERAL);
  }
}
