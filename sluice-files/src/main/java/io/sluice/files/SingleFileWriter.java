package io.sluice.files;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.OutputFile;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// Writes one file, in any format.
class SingleFileWriter implements BlockWriter {
  private final String name;
  private final FileEncoder encoder;
  private final QueryContext query;

  /// Made at the first write, so that a plan that never runs leaves nothing behind.
  private @Nullable StagedPath staged;

  private @Nullable OutputFile file;
  private long footerBytes;

  /// Blocks start small, until one has shown that there are many rows.
  private volatile int expectedRows = Chunk.MAX_ROWS;

  SingleFileWriter(String name, FileEncoder encoder, QueryContext query) {
    this.name = name;
    this.encoder = encoder;
    this.query = query;
  }

  @Override
  public int rowsPerBlock() {
    return encoder.rowsPerBlock();
  }

  @Override
  public Block newBlock(TaskContext task) {
    return newBlock(encoder::newBlock);
  }

  /// @param newEncoding starts a block in a lease, for about so many rows
  Block newBlock(BiFunction<Lease, Integer, FileEncoder.Block> newEncoding) {
    Lease lease = query.newLease();
    FileEncoder.Block block = newEncoding.apply(lease, expectedRows);
    return new Block() {
      private int rowCount;

      @Override
      public void add(Chunk chunk) {
        block.add(chunk);
        rowCount += chunk.rowCount();
      }

      @Override
      public void encode() {
        expectedRows = rowCount;
        block.encode();
      }

      @Override
      public void append() {
        if (rowCount > 0) {
          write(block);
        }
        lease.close();
      }
    };
  }

  @Override
  public synchronized void commit() {
    try (OutputFile output = open()) {
      encoder.writeFooter(output);
    }
    requireNonNull(staged).commit();
  }

  @Override
  public synchronized void close() {
    query.memory().release(footerBytes);
    footerBytes = 0;
    try {
      if (file != null) {
        file.close();
      }
    } finally {
      if (staged != null) {
        staged.discard();
      }
    }
  }

  private synchronized void write(FileEncoder.Block block) {
    block.writeTo(open());
    query.memory().reserve(encoder.footerBytes() - footerBytes);
    footerBytes = encoder.footerBytes();
  }

  private OutputFile open() {
    if (file == null) {
      staged = StagedPath.file(name);
      file = new OutputFile(staged.temporary(), name);
      encoder.writeHeader(file);
    }
    return file;
  }
}
