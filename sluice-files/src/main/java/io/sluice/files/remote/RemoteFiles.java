package io.sluice.files.remote;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.exchange.spool.SpoolFiles.SpoolFile;
import io.sluice.files.format.DiskFile;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.FileAccess;
import io.sluice.plan.catalog.FileVersion;
import io.sluice.plan.catalog.Urls;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/// Finds and opens one node's remote files. It has threads only once it has been used. Thread-safe.
public final class RemoteFiles implements AutoCloseable {
  private final Http http = new Http();
  private final Map<FileAccess, SpoolFile> downloads = new ConcurrentHashMap<>();

  /// The files that a URL names: at least one, in sorted order.
  public List<FileVersion> find(String url, RemoteScope scope) {
    String name = Urls.withoutSecrets(url);
    String scheme = url.substring(0, url.indexOf(':')).toLowerCase(Locale.ROOT);
    return switch (scheme) {
      case "http", "https" -> List.of(probe(name, new FileAccess.Link(url), scope));
      case "s3" ->
          S3Listing.isPattern(name)
              ? new S3Listing(name, scope.s3()).run(http, scope.checkpoint())
              : List.of(probe(name, scope.s3(), scope));
      default ->
          throw SluiceException.unsupported("the URL scheme \"" + scheme + "\"")
              .hint("The schemes are s3, https and http.");
    };
  }

  /// @param prefetchBytes how much each open file may fetch before it is read
  /// @param checkpoint throws once nobody waits for the file any more
  public SourceFile source(
      FileVersion file, MemoryAccount memory, long prefetchBytes, Runnable checkpoint) {
    return new Source(
        file,
        file.access() instanceof FileAccess.Download
            ? () -> downloaded(file)
            : () -> new RemoteInput(file, http, memory, prefetchBytes, checkpoint));
  }

  @Override
  public void close() {
    http.close();
  }

  /// A file that cannot be read by range, or whose changes could not be noticed, is read at once.
  private FileVersion probe(String name, FileAccess access, RemoteScope scope) {
    Resource resource = Resource.of(name, access);
    Probe probe = new Probe(scope);
    http.start(resource, probe).await(scope.checkpoint());
    if (probe.copy() == null && probe.tag().isEmpty() && probe.size() > 0) {
      probe.takeAll();
      http.start(resource, probe).await(scope.checkpoint());
    }
    SpoolFile copy = probe.copy();
    if (copy == null) {
      return new FileVersion(name, probe.size(), probe.tag(), access);
    }
    FileAccess download = new FileAccess.Download(UUID.randomUUID().toString());
    downloads.put(download, copy);
    scope.atEnd().accept(() -> downloads.remove(download));
    return new FileVersion(name, probe.size(), "", download);
  }

  private InputFile downloaded(FileVersion file) {
    SpoolFile copy = downloads.get(requireNonNull(file.access()));
    if (copy == null) {
      throw new SluiceException(
          SqlState.UNDEFINED_FILE, "this node has no copy of \"" + file.path() + "\"");
    }
    return new Copy(file.path(), file.size(), copy);
  }

  private record Source(FileVersion version, Supplier<InputFile> opener) implements SourceFile {
    @Override
    public InputFile open() {
      return opener.get();
    }
  }

  private record Copy(String path, long size, SpoolFile file) implements InputFile {
    @Override
    public void read(long position, byte[] bytes, int offset, int length) {
      for (int done = 0; done < length; done += DiskFile.MAX_TRANSFER_BYTES) {
        int count = Math.min(length - done, DiskFile.MAX_TRANSFER_BYTES);
        file.read(position + done, ByteBuffer.wrap(bytes, offset + done, count));
      }
    }

    @Override
    public void close() {}
  }
}
