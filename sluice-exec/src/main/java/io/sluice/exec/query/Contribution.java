package io.sluice.exec.query;

/// What one data node tells the others, so that they can agree.
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Contribution(Topic topic, int sender, byte[] finding) {
  public record Topic(int operator, String subject) {}
}
