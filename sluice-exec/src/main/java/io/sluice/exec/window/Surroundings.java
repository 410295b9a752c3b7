package io.sluice.exec.window;

/// The rows of a node's one partition that other nodes hold.
///
/// @param groupsBefore the groups of peers that end before this node's first row
/// @param peersBefore those of the rows before that are peers of that row
/// @param peersAfter those of the rows after that are peers of this node's last row
record Surroundings(
    long rowsBefore, long rowsAfter, long groupsBefore, long peersBefore, long peersAfter) {
  static final Surroundings NONE = new Surroundings(0, 0, 0, 0, 0);

  long rowCount() {
    return rowsBefore + rowsAfter;
  }
}
