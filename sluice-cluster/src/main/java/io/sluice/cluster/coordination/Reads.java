package io.sluice.cluster.coordination;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooKeeper;

/// The answers to reads that were sent together, by their paths. Asking for the value of a node
/// that could not be read throws why.
record Reads(Map<String, OpResult> results) {
  static Reads of(ZooKeeper zooKeeper, Op... reads) throws KeeperException, InterruptedException {
    List<OpResult> answers = zooKeeper.multi(List.of(reads));
    Map<String, OpResult> results = new HashMap<>();
    for (int i = 0; i < reads.length; i++) {
      results.put(reads[i].getPath(), answers.get(i));
    }
    return new Reads(results);
  }

  boolean has(String path) {
    return !(results.get(path) instanceof OpResult.ErrorResult error
        && error.getErr() == KeeperException.Code.NONODE.intValue());
  }

  byte[] data(String path) throws KeeperException {
    return ((OpResult.GetDataResult) result(path)).getData();
  }

  int version(String path) throws KeeperException {
    return ((OpResult.GetDataResult) result(path)).getStat().getVersion();
  }

  List<String> children(String path) throws KeeperException {
    return ((OpResult.GetChildrenResult) result(path)).getChildren();
  }

  private OpResult result(String path) throws KeeperException {
    OpResult result = requireNonNull(results.get(path));
    if (result instanceof OpResult.ErrorResult error) {
      throw KeeperException.create(KeeperException.Code.get(error.getErr()), path);
    }
    return result;
  }
}
