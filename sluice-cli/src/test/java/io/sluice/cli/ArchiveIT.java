package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The archive, unpacked in a folder with a space in its name and started through a link.
class ArchiveIT {
  private static final String VERSION = System.getProperty("sluice.version");
  private static final String NAME = "sluice-" + VERSION;
  private static final String FROM_CACHE = "io.sluice.engine.Database source: shared objects file";

  @TempDir static Path temporary;
  private static Path folder;
  private static Path home;
  private static Path link;

  @BeforeAll
  static void unpack() throws Exception {
    folder = Files.createDirectory(temporary.resolve("my tools"));
    home = folder.resolve(NAME);
    Path archive =
        Path.of(System.getProperty("sluice.root"), "sluice-cli", "target", NAME + ".tar.gz");
    Finished.run(folder, Map.of(), "tar", "-xzf", archive).quietOutput();
    link = Files.createSymbolicLink(folder.resolve("sluice"), Path.of(NAME, "bin", "sluice"));
  }

  @Test
  void theTourRunsFromAStartUpCacheThatIsDroppedWhenAJarChanges() throws Exception {
    Path cache = folder.resolve("my cache");
    Path loaded = folder.resolve("loaded.txt");
    String tour =
        run(cache, "now", "--format=csv", "-f", home.resolve("examples/tour.sql")).quietOutput();
    assertThat(tour).contains("total,out_of_order,distinct_hashes\n2000000,0,2000000\n");
    assertThat(Files.readString(loaded)).contains(FROM_CACHE);

    Path jar = home.resolve("lib/sluice-engine-" + VERSION + ".jar");
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    run(cache, "never", "-c", "SELECT 1").quietOutput();
    assertThat(Files.readString(loaded)).contains("io.sluice.engine.Database source: file:");
  }

  @Test
  void itRunsWhereNoCacheCanBeWritten() throws Exception {
    Path noFolder = Files.createFile(folder.resolve("a file"));
    assertThat(run(noFolder, "", "--format=csv", "-c", "SELECT 'a  b' AS \"*\"").quietOutput())
        .isEqualTo("*\na  b\n");
  }

  private static Finished run(Path cache, String mode, Object... arguments) throws Exception {
    return Finished.run(
        folder,
        Map.of(
            "JAVA_HOME",
            System.getProperty("java.home"),
            "XDG_CACHE_HOME",
            cache.toString(),
            "SLUICE_RECORD_STARTUP",
            mode,
            "SLUICE_JAVA_OPTS",
            "-Xlog:class+load:file=loaded.txt::filecount=0"),
        Stream.concat(Stream.of(link), Stream.of(arguments)).toArray());
  }
}
