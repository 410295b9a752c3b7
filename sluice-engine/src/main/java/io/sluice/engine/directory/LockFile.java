package io.sluice.engine.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// How the processes that share a directory tell each other what they are doing: by locks on single
/// bytes, far past the end of one file. The system releases them when a process dies.
///
/// Closing any descriptor of a file drops all the process's POSIX locks on it. So a JVM opens the
/// file once, for all its users, and makes only calls that an interrupt does not close it in.
/// Thread-safe.
final class LockFile implements AutoCloseable {
  interface Hold extends AutoCloseable {
    @Override
    void close();
  }

  private static final long WRITER = 1L << 59;

  /// Shared by readers that have yet to learn which commit they must pin.
  private static final long ARRIVING = WRITER + 1;

  /// Then a byte for each serial of a mark.
  private static final long PENDING = 1L << 60;

  /// Then a byte for each count of commits.
  private static final long PINNED = 1L << 61;

  private static final int MAX_OWNER_BYTES = 300;
  private static final long RETRY_NANOS = 100_000;

  /// By the file's identity. Its monitor guards the counts of users too.
  private static final Map<Object, LockFile> OPEN = new HashMap<>();

  private record Shared(FileLock lock, int count) {}

  private final Path path;
  private final Object identity;
  private final RandomAccessFile file;
  private final boolean isWritable;
  private final Map<Long, Shared> shared = new HashMap<>();
  private int userCount;

  private LockFile(Path path, Object identity) throws IOException {
    this.path = path;
    this.identity = identity;
    isWritable = Files.isWritable(path);
    file = new RandomAccessFile(path.toFile(), isWritable ? "rw" : "r");
  }

  static LockFile open(Path path) {
    synchronized (OPEN) {
      try {
        createIfMissing(path);
        Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        Object identity = key == null ? path.toRealPath() : key;
        LockFile open = OPEN.get(identity);
        if (open == null) {
          open = new LockFile(path, identity);
          OPEN.put(identity, open);
        }
        open.userCount++;
        return open;
      } catch (IOException failure) {
        throw FileErrors.coded("open", path.toString(), failure);
      }
    }
  }

  /// Raises 55006 if there is a writer already.
  synchronized Hold holdWriter() {
    if (!isWritable) {
      throw FileErrors.writing(path.toString(), new AccessDeniedException(path.toString()))
          .hint("Open the database read-only.");
    }
    FileLock lock = tryLock(WRITER, 1, false);
    if (lock == null) {
      throw new SluiceException(
              SqlState.OBJECT_IN_USE,
              "database \"%s\" is in use by %s".formatted(path.getParent(), owner()))
          .hint("One process may write. Others can use --read-only, or read_only=true in JDBC.");
    }
    setOwner("process %d on host %s\n".formatted(ProcessHandle.current().pid(), hostName()));
    return () -> {
      synchronized (this) {
        setOwner("");
        release(lock);
      }
    };
  }

  /// A reader tries the byte of a mark only once that is written, so this hardly ever waits.
  Hold holdPending(long serial) {
    FileLock lock = await(() -> tryLock(PENDING + serial, 1, false));
    return () -> release(lock);
  }

  boolean isPending(long serial) {
    return !isFree(PENDING + serial, 1, true);
  }

  /// Keeps every file from being deleted.
  Hold holdAll() {
    return share(ARRIVING);
  }

  /// Keeps the files of the database as it was after that many commits. The caller must still have
  /// a hold that covers them.
  Hold pin(long commitCount) {
    return share(PINNED + commitCount);
  }

  /// Whether a reader may need the database as it was after a count of commits in the range, which
  /// lies in the past.
  boolean isPinned(long from, long until) {
    return from < until
        && !(isFree(ARRIVING, 1, false) && isFree(PINNED + from, until - from, false));
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (--userCount == 0 && !isLockedByOtherClassLoader()) {
        OPEN.remove(identity);
        try {
          file.close();
        } catch (IOException failure) {
          throw FileErrors.coded("close", path.toString(), failure);
        }
      }
    }
  }

  private Hold share(long position) {
    var _ = await(() -> tryShare(position));
    return () -> unshare(position);
  }

  private synchronized @Nullable Shared tryShare(long position) {
    Shared held = shared.get(position);
    FileLock lock = held == null ? tryLock(position, 1, true) : held.lock();
    if (lock != null) {
      shared.put(position, new Shared(lock, held == null ? 1 : held.count() + 1));
    }
    return shared.get(position);
  }

  private synchronized void unshare(long position) {
    Shared held = requireNonNull(shared.remove(position));
    if (held.count() == 1) {
      release(held.lock());
    } else {
      shared.put(position, new Shared(held.lock(), held.count() - 1));
    }
  }

  private synchronized boolean isFree(long position, long size, boolean isShared) {
    FileLock lock = tryLock(position, size, isShared);
    if (lock != null) {
      release(lock);
    }
    return lock != null;
  }

  private synchronized @Nullable FileLock tryLock(long position, long size, boolean isShared) {
    try {
      return file.getChannel().tryLock(position, size, isShared);
    } catch (OverlappingFileLockException _) {
      return null;
    } catch (IOException failure) {
      throw FileErrors.coded("lock", path.toString(), failure);
    }
  }

  private synchronized void release(FileLock lock) {
    try {
      lock.release();
    } catch (IOException failure) {
      throw FileErrors.coded("unlock", path.toString(), failure);
    }
  }

  /// Another copy of this class may have locks that closing the file would drop.
  private synchronized boolean isLockedByOtherClassLoader() {
    try (FileLock _ = file.getChannel().tryLock(0, Long.MAX_VALUE, true)) {
      return false;
    } catch (OverlappingFileLockException _) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private String owner() {
    try {
      byte[] text = new byte[MAX_OWNER_BYTES];
      file.seek(0);
      int length = file.read(text);
      return length <= 0 ? "another process" : new String(text, 0, length, UTF_8).strip();
    } catch (IOException failure) {
      throw FileErrors.reading(path.toString(), failure);
    }
  }

  private void setOwner(String text) {
    try {
      file.setLength(0);
      file.write(text.getBytes(UTF_8));
    } catch (IOException _) {
      // The name only serves a message, and a full disk must not keep the database from opening.
    }
  }

  /// Others hold the bytes that are waited for only while they try them.
  private static <T> T await(Supplier<@Nullable T> attempt) {
    while (true) {
      T held = attempt.get();
      if (held != null) {
        return held;
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private static void createIfMissing(Path path) throws IOException {
    try {
      if (!Files.exists(path)) {
        Files.createFile(path);
      }
    } catch (FileAlreadyExistsException _) {
      // Another process has been first.
    }
  }

  /// The JDK's own call asks a name server, which can take seconds.
  private static String hostName() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException _) {
      Map<String, String> variables = System.getenv();
      return variables.getOrDefault("HOSTNAME", variables.getOrDefault("COMPUTERNAME", "unknown"));
    }
  }
}
