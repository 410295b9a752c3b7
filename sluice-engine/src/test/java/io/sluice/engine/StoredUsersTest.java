package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.directory.WritableDirectory;
import io.sluice.engine.user.Logins;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Role;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Users, owners and grants in a directory.
class StoredUsersTest {
  /// It never changes. `-Dsluice.rewrite` writes it if it is missing.
  private static final Path FIXTURE =
      Path.of(System.getProperty("sluice.root"), "sluice-engine/src/test/formats/version-1-users");

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theStoredFormatOpens(int nodeCount) throws IOException {
    if (System.getProperty("sluice.rewrite") != null && Files.notExists(FIXTURE)) {
      write(FIXTURE);
      Files.delete(FIXTURE.resolve("sluice.lock"));
    }
    Directories.copy(FIXTURE, path);
    check(path, nodeCount);
  }

  @Test
  void surviveRestartsBackupsAndOtherNodeCounts(@TempDir Path backup) throws IOException {
    write(path);
    assertThat(
            new String(
                Files.readAllBytes(path.resolve("sluice.manifest")), StandardCharsets.ISO_8859_1))
        .doesNotContain("hush");
    try (TestDatabase db = Directories.open(path)) {
      db.run("BACKUP TO " + Quoting.literal(backup.resolve("copy").toString()));
    }
    check(path, 2);
    check(backup.resolve("copy"), 5);
  }

  @Test
  void theAdministratorsPasswordIsMadeOnce() {
    List<String> lines = new ArrayList<>();
    try (Database database = Database.open(path, null, false)) {
      var _ = Logins.open(database, null, lines::add);
    }
    String made = lines.getFirst().replaceFirst(".* ", "");
    try (Database database = Database.open(path, null, false)) {
      assertThat(Logins.open(database, "", lines::add).check("sluice", made)).isPresent();
      assertThat(Logins.open(database, "given", lines::add).check("sluice", made)).isEmpty();
    }
    try (Database database = Database.open(path, null, true)) {
      assertThat(Logins.open(database, null, lines::add).check("sluice", "given")).isPresent();
      Logins logins = Logins.open(database, "for now", lines::add);
      assertThat(logins.check("sluice", "for now")).isPresent();
      assertThat(logins.check("sluice", "given")).isEmpty();
    }
    assertThat(lines).hasSize(1);
  }

  /// The first part ends up in the checkpoint, and the second in the log.
  private static void write(Path path) {
    try (TestDatabase db = Directories.open(path, new WritableDirectory.Options(Disk.REAL, 2, 0))) {
      db.run(
          """
          CREATE USER ann PASSWORD 'hush'; CREATE USER bob; CREATE USER gone; CREATE ROLE staff ROLE bob;
          CREATE SCHEMA store AUTHORIZATION ann; GRANT USAGE ON SCHEMA store TO PUBLIC; REVOKE USAGE ON SCHEMA public FROM PUBLIC
          """);
      new Guest(db.database, "ann")
          .run(
              """
          CREATE TABLE store.t (id serial, a int) DISTRIBUTE BY HASH (a);
          INSERT INTO store.t (a) SELECT i FROM generate_series(1, 20) s(i);
          GRANT SELECT ON store.t TO staff; CREATE FUNCTION store.f(int) RETURNS int RETURN 1;
          CREATE TEMP TABLE scratch (a int)
          """);
    }
    try (TestDatabase db = Directories.open(path)) {
      db.run(
          """
          ALTER SCHEMA store RENAME TO shop; ALTER TABLE shop.t RENAME TO items; CREATE INDEX ON shop.items (a);
          GRANT DELETE ON shop.items TO bob; ALTER USER bob RENAME TO rob; DROP USER gone; CREATE USER boss SUPERUSER
          """);
    }
  }

  private static void check(Path path, int nodeCount) {
    try (TestDatabase db = Directories.open(path, nodeCount)) {
      assertThat(db.database.access().roles())
          .extracting(Role::name)
          .containsExactly("sluice", "ann", "rob", "staff", "boss");
      assertThat(Logins.open(db.database, "other", _ -> {}).check("ann", "hush")).isPresent();
      Guest rob = new Guest(db.database, "rob");
      assertThat(rob.rows("DELETE FROM shop.items WHERE a = 7 RETURNING a")).containsExactly("7");
      rob.isDenied(
          "UPDATE shop.items SET a = 0",
          "DROP FUNCTION shop.f",
          "CREATE TABLE shop.u (a int)",
          "TABLE public.anything");
      new Guest(db.database, "ann")
          .run(
              "INSERT INTO shop.items (a) VALUES (0); ALTER TABLE shop.items ADD b int; CREATE OR REPLACE FUNCTION shop.f(int) RETURNS int RETURN 2; CREATE TABLE shop.u (a int)");
      new Guest(db.database, "boss").run("DROP SCHEMA shop CASCADE; CREATE USER fresh");
      assertThat(db.database.access().roles()).hasSize(6);
    }
  }
}
