package io.sluice.engine.node;

import io.sluice.data.error.SluiceException;
import io.sluice.files.LocalFiles;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileVersion;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Hands the reading of files to the data nodes, if each of them sees the very same files.
public final class SharedFiles {
  private SharedFiles() {}

  /// Files that cannot be divided stay with the coordinator, and no node is asked about them.
  public static FileSet offer(FileSet files, LocalFiles own, Members members, Roster roster) {
    long pieces = roster.nodeCount() == 1 ? 1 : own.pieces(files);
    Long expected = pieces <= 1 ? null : fingerprint(own, files.files());
    if (expected == null) {
      return files;
    }
    Message.LookAtFiles request = new Message.LookAtFiles(files.files());
    List<Supplier<Message.FilesSeen>> answers =
        roster.members().stream()
            .distinct()
            .map(member -> members.request(member, request))
            .toList();
    boolean areShared = true;
    for (Supplier<Message.FilesSeen> answer : answers) {
      areShared &= expected.equals(answer.get().fingerprint());
    }
    return areShared ? files.sharedIn(pieces) : files;
  }

  /// Null if the node cannot read them, for whatever reason. If the coordinator cannot either, its
  /// scan says why.
  static @Nullable Long fingerprint(LocalFiles reader, List<FileVersion> files) {
    try {
      return reader.fingerprint(files);
    } catch (SluiceException _) {
      return null;
    }
  }
}
