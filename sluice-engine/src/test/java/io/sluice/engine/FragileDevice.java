package io.sluice.engine;

import io.sluice.storage.disk.Device;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A device that can fail any call, and that knows what a loss of power would leave. It changes
/// real files under one root, so that the database can read them, but syncs only its own model of
/// them.
final class FragileDevice implements Device {
  /// What becomes of the changes that were not synced.
  enum Crash {
    /// As after `kill -9`.
    KEEP_ALL,
    DROP_ALL,
    /// Each change is kept, dropped or, for a write, torn at any byte.
    TEAR
  }

  /// Runs before each call, and fails it by throwing. A write that fails is half done.
  interface Hook {
    void before(String call, Path path) throws IOException;
  }

  /// No bytes stand for a truncation.
  private record Write(int position, ByteBuffer bytes) {}

  private sealed interface Entry {}

  private static final class File implements Entry {
    byte[] synced = {};
    final List<Write> unsynced = new ArrayList<>();
  }

  private static final class Folder implements Entry {
    final Map<String, Entry> current = new TreeMap<>();
    Map<String, Entry> synced = Map.of();
    final List<Consumer<Map<String, Entry>>> unsynced = new ArrayList<>();

    void change(Consumer<Map<String, Entry>> change) {
      change.accept(current);
      unsynced.add(change);
    }
  }

  /// Syncs nothing and fails nothing, for tests that only need to be quick.
  static final Disk UNSYNCED = new Disk(new FragileDevice(null));

  private final @Nullable Path root;
  private final Folder top = new Folder();
  private @Nullable String reasonNotToGrow;
  private Hook hook = (_, _) -> {};

  /// @param root an empty directory, or null to keep no model
  FragileDevice(@Nullable Path root) {
    this.root = root;
  }

  synchronized void setHook(Hook hook) {
    this.hook = hook;
  }

  /// From now on, fails every write that would make a file longer.
  synchronized void refuseGrowth(String reason) {
    reasonNotToGrow = reason;
  }

  /// Writes what a crash at this moment could leave of the root.
  synchronized void crashInto(Path target, Crash crash, Random random) throws IOException {
    copy(top, target, crash, random);
  }

  @Override
  public synchronized Handle create(Path file) throws IOException {
    hook.before("create", file);
    Handle real = REAL.create(file);
    File model = new File();
    parentOf(file).change(names -> names.put(nameOf(file), model));
    return new FragileHandle(file, real, model);
  }

  @Override
  public synchronized Handle open(Path file) throws IOException {
    hook.before("open", file);
    File model = (File) parentOf(file).current.getOrDefault(nameOf(file), new File());
    return new FragileHandle(file, REAL.open(file), model);
  }

  @Override
  public synchronized void createDirectory(Path directory) throws IOException {
    hook.before("mkdir", directory);
    REAL.createDirectory(directory);
    Folder model = new Folder();
    parentOf(directory).change(names -> names.put(nameOf(directory), model));
  }

  @Override
  public synchronized void rename(Path from, Path to) throws IOException {
    hook.before("rename", from);
    REAL.rename(from, to);
    Entry moved = parentOf(from).current.getOrDefault(nameOf(from), new File());
    parentOf(from)
        .change(
            names -> {
              names.remove(nameOf(from));
              names.put(nameOf(to), moved);
            });
  }

  @Override
  public synchronized void delete(Path file) throws IOException {
    hook.before("delete", file);
    REAL.delete(file);
    parentOf(file).change(names -> names.remove(nameOf(file)));
  }

  @Override
  public synchronized void syncDirectory(Path directory) throws IOException {
    hook.before("sync", directory);
    Folder folder = folderAt(directory);
    folder.synced = Map.copyOf(folder.current);
    folder.unsynced.clear();
  }

  private Folder parentOf(Path path) {
    return folderAt(path.getParent());
  }

  private Folder folderAt(Path path) {
    if (root == null || !path.startsWith(root)) {
      return new Folder();
    }
    return path.equals(root) ? top : (Folder) parentOf(path).current.get(nameOf(path));
  }

  private static String nameOf(Path path) {
    return path.getFileName().toString();
  }

  private static void copy(Entry entry, Path target, Crash crash, Random random)
      throws IOException {
    switch (entry) {
      case File file -> Files.write(target, survivingBytes(file, crash, random));
      case Folder folder -> {
        Files.createDirectory(target);
        Map<String, Entry> names = new TreeMap<>(folder.synced);
        folder.unsynced.stream().filter(_ -> survives(crash, random)).forEach(c -> c.accept(names));
        for (Map.Entry<String, Entry> child : names.entrySet()) {
          copy(child.getValue(), target.resolve(child.getKey()), crash, random);
        }
      }
    }
  }

  private static boolean survives(Crash crash, Random random) {
    return crash == Crash.KEEP_ALL || (crash == Crash.TEAR && random.nextInt(3) > 0);
  }

  private static byte[] survivingBytes(File file, Crash crash, Random random) {
    byte[] bytes = file.synced.clone();
    for (Write write : file.unsynced) {
      int length = write.bytes().limit();
      if (!survives(crash, random)) {
        continue;
      }
      int from = 0;
      int to = length;
      if (crash == Crash.TEAR && length > 0 && random.nextBoolean()) {
        // Early bytes are the likeliest to matter, since a mark ends in zeros.
        int cut = random.nextInt(Math.min(length, 1 << random.nextInt(4, 24)));
        from = random.nextBoolean() ? 0 : cut;
        to = from == 0 ? cut : length;
      }
      int end = write.position() + to;
      if (length == 0 ? end < bytes.length : end > bytes.length) {
        bytes = Arrays.copyOf(bytes, end);
      }
      if (to > from) {
        write.bytes().get(from, bytes, write.position() + from, to - from);
      }
    }
    return bytes;
  }

  private final class FragileHandle implements Handle {
    private final Path path;
    private final Handle real;
    private final File model;

    FragileHandle(Path path, Handle real, File model) {
      this.path = path;
      this.real = real;
      this.model = model;
    }

    @Override
    public void write(long position, ByteBuffer bytes) throws IOException {
      synchronized (FragileDevice.this) {
        if (reasonNotToGrow != null && position + bytes.remaining() > Files.size(path)) {
          throw new IOException(reasonNotToGrow);
        }
        int length = bytes.remaining() / 2;
        try {
          hook.before("write", path);
          length = bytes.remaining();
        } finally {
          ByteBuffer part = ByteBuffer.allocate(length).put(bytes.slice(bytes.position(), length));
          real.write(position, part.flip());
          if (length > 0) {
            model.unsynced.add(new Write((int) position, part));
          }
        }
      }
    }

    @Override
    public void truncate(long length) throws IOException {
      synchronized (FragileDevice.this) {
        hook.before("truncate", path);
        real.truncate(length);
        model.unsynced.add(new Write((int) length, ByteBuffer.allocate(0)));
      }
    }

    @Override
    public void sync() throws IOException {
      synchronized (FragileDevice.this) {
        hook.before("sync", path);
        if (root != null) {
          model.synced = survivingBytes(model, Crash.KEEP_ALL, new Random(0));
        }
        model.unsynced.clear();
      }
    }

    @Override
    public void close() throws IOException {
      real.close();
    }
  }
}
