package io.sluice.files;

import io.sluice.data.error.FileErrors;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The rows and files of one folder. Its file is open only while a block is written. Thread-safe.
final class Partition {
  private static final int EXPECTED_ROWS = 16;

  private final Path folder;
  private final String folderName;
  private final String extension;
  private final Supplier<FileEncoder> encoders;
  private final MemoryAccount memory;
  private final Lease lease;
  private FileEncoder.@Nullable Block block;
  private int blockRows;
  private FileEncoder encoder;
  private int fileNumber;
  private boolean isFileStarted;
  private long footerBytes;

  /// @param folderName what errors call the folder
  Partition(
      Path folder,
      String folderName,
      String extension,
      Supplier<FileEncoder> encoders,
      MemoryAccount memory) {
    this.folder = folder;
    this.folderName = folderName;
    this.extension = extension;
    this.encoders = encoders;
    this.memory = memory;
    lease = memory.newLease();
    encoder = encoders.get();
  }

  synchronized void add(Chunk chunk) {
    if (blockRows + chunk.rowCount() > encoder.rowsPerBlock()) {
      writeBlock();
    }
    if (block == null) {
      block = encoder.newBlock(lease, EXPECTED_ROWS);
    }
    block.add(chunk);
    blockRows += chunk.rowCount();
  }

  synchronized long heldBytes() {
    return lease.heldBytes() + footerBytes;
  }

  /// Writes the rows that wait, or ends the file if its footer is what takes the room.
  synchronized void shrink() {
    if (footerBytes > lease.heldBytes()) {
      endFile();
    } else {
      writeBlock();
    }
  }

  /// Later rows go to a new file, whose name sorts after this one's.
  synchronized void endFile() {
    writeBlock();
    if (isFileStarted) {
      try (OutputFile file = open()) {
        encoder.writeFooter(file);
      }
      close();
      encoder = encoders.get();
      isFileStarted = false;
      fileNumber++;
    }
  }

  synchronized void close() {
    lease.close();
    memory.release(footerBytes);
    footerBytes = 0;
  }

  private void writeBlock() {
    FileEncoder.Block full = block;
    if (full == null) {
      return;
    }
    block = null;
    blockRows = 0;
    full.encode();
    try (OutputFile file = open()) {
      if (!isFileStarted) {
        isFileStarted = true;
        encoder.writeHeader(file);
      }
      full.writeTo(file);
    }
    lease.close();
    memory.reserve(encoder.footerBytes() - footerBytes);
    footerBytes = encoder.footerBytes();
  }

  private OutputFile open() {
    String fileName = String.format(Locale.ROOT, "data_%06d.%s", fileNumber, extension);
    Path path = folder.resolve(fileName);
    if (!isFileStarted) {
      try {
        Files.createDirectories(folder);
        Files.createFile(path);
      } catch (IOException failure) {
        throw FileErrors.writing(folderName + fileName, failure);
      }
    }
    return new OutputFile(path, folderName + fileName);
  }
}
