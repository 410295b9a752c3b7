package io.sluice.cluster.net;

import static io.sluice.cluster.net.EndpointTest.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.Session;
import io.sluice.engine.directory.Directory;
import io.sluice.engine.directory.FollowedDirectory;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.disk.Device;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SegmentCopiesTest {
  private static @TempDir Path stored;
  private static List<SegmentInfo> segments;
  private static SegmentFolder originals;

  private final Station source = new Station(0);
  private final Station target = new Station(1);
  private final List<String> calls = new ArrayList<>();
  private @TempDir Path root;
  private SegmentFolder sourceFolder;
  private SegmentFolder targetFolder;
  private SegmentCopies copies;
  private Runnable onWrite = () -> {};

  @BeforeAll
  static void writeSegments() {
    try (Database database = Database.open(stored, 1, false);
        Session session = database.connect()) {
      for (int rows : new int[] {30_000, 300_000}) {
        session
            .execute(
                "CREATE TABLE t%d AS SELECT hash(i) FROM generate_series(1, %d) AS s(i)"
                    .formatted(rows, rows))
            .close();
      }
    }
    try (Directory directory = FollowedDirectory.open(stored, null)) {
      segments =
          directory.version().segments().stream()
              .filter(each -> each.home() instanceof SegmentInfo.InFile)
              .sorted(Comparator.comparingLong(SegmentInfo::bytes))
              .toList();
      originals = directory.folder();
    }
    assertThat(segments).hasSizeGreaterThan(1);
    assertThat(segments.getLast().bytes()).isGreaterThan(4L * SegmentCopies.PIECE_BYTES);
  }

  @BeforeEach
  void connect() throws Exception {
    sourceFolder = SegmentFolder.unshared(Disk.REAL, Files.createDirectory(root.resolve("source")));
    targetFolder =
        SegmentFolder.unshared(
            new Disk(watched(Device.class, Device.REAL)),
            Files.createDirectory(root.resolve("target")));
    for (SegmentInfo segment : segments) {
      Files.copy(originals.pathOf(segment.id()), sourceFolder.pathOf(segment.id()));
    }
    var _ = new SegmentCopies(source.endpoint, sourceFolder);
    copies = new SegmentCopies(target.endpoint, targetFolder);
    source.connect(target);
  }

  @AfterEach
  void close() {
    source.close();
    target.close();
  }

  @Test
  void copiesAreSyncedBeforeTheyAreNamedAndTheirNamesAfter() throws IOException {
    calls.clear();
    copies.fetch(0, segments);
    assertThat(String.join(" ", calls))
        .matches(
            "createDirectory (create (write )+sync close ){%d}(rename )+syncDirectory delete"
                .formatted(segments.size()));
    Files.write(targetFolder.pathOf(segments.getFirst().id()), new byte[1]);
    copies.fetch(0, List.of(segments.getFirst(), segments.getFirst()));
    for (SegmentInfo segment : segments) {
      assertThat(Files.mismatch(targetFolder.pathOf(segment.id()), originals.pathOf(segment.id())))
          .isEqualTo(-1);
    }
    assertThat(targetFiles()).hasSameSizeAs(segments);
  }

  @ParameterizedTest
  @CsvSource({"flipped, XX001", "short, XX001", "missing, XX001", "cut off, 08006", "full, 53100"})
  void aFailureLeavesNothing(String fault, String state) throws IOException {
    Path last = sourceFolder.pathOf(segments.getLast().id());
    byte[] bytes = Files.readAllBytes(last);
    switch (fault) {
      case "flipped" -> {
        bytes[bytes.length / 2] ^= 4;
        Files.write(last, bytes);
      }
      case "short" -> Files.write(last, Arrays.copyOf(bytes, bytes.length - 1));
      case "missing" -> Files.delete(last);
      case "cut off" -> onWrite = source::close;
      default ->
          onWrite =
              () -> {
                throw new SluiceException(SqlState.DISK_FULL, "the disk is full");
              };
    }
    assertThat(failure(() -> copies.fetch(0, segments)).state().code()).isEqualTo(state);
    assertThat(targetFiles()).isEmpty();
  }

  @Test
  void whatACrashLeftIsDeleted() throws IOException {
    Files.write(
        Files.createDirectory(targetFolder.path().resolve("incoming/1")).resolve("half"),
        new byte[1]);
    new SegmentCopies(target.endpoint, targetFolder).fetch(0, segments);
    assertThat(targetFiles()).hasSameSizeAs(segments);
  }

  private List<Path> targetFiles() throws IOException {
    try (Stream<Path> all = Files.walk(targetFolder.path())) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  /// Notes the calls to a device and to its files.
  private <T> T watched(Class<T> type, Object real) {
    return type.cast(
        java.lang.reflect.Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              calls.add(method.getName());
              if (method.getName().equals("write")) {
                onWrite.run();
              }
              Object result = method.invoke(real, arguments);
              return result instanceof Device.Handle
                  ? watched(Device.Handle.class, result)
                  : result;
            }));
  }
}
