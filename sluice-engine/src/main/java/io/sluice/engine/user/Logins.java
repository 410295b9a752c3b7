package io.sluice.engine.user;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.Session;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Role;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The passwords of a database that is being served. Thread-safe.
public final class Logins {
  /// The environment variable from which a server takes the administrator's password.
  public static final String PASSWORD_VARIABLE = "SLUICE_PASSWORD";

  private static final int PASSWORD_BYTES = 18;

  /// A role that has a password. [Database#connect] says whether it may log in.
  public record Login(long userId, Verifier verifier) {}

  /// Is checked for an unknown user, so that the time does not tell who exists.
  private static final Verifier DECOY =
      new Verifier(Verifier.ITERATIONS, new byte[Verifier.SALT_BYTES], new byte[0], new byte[0]);

  private final Database database;

  /// The administrator's, in a database that is open read-only and so cannot keep it.
  private final @Nullable Verifier unstored;

  private Logins(Database database, @Nullable Verifier unstored) {
    this.database = database;
    this.unstored = unstored;
  }

  /// Sees to it that the administrator has a password.
  ///
  /// @param given replaces the stored one, unless it is null or empty
  /// @param announce is given a line with the password, if one has to be made up
  public static Logins open(Database database, @Nullable String given, Consumer<String> announce) {
    if (given != null && !given.isEmpty()) {
      return withPassword(database, given);
    }
    Logins stored = new Logins(database, null);
    if (stored.find(Catalog.ADMINISTRATOR).isPresent()) {
      return stored;
    }
    byte[] bytes = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(bytes);
    String password = HexFormat.of().formatHex(bytes);
    Logins logins = withPassword(database, password);
    announce.accept("The password of the user %s is %s".formatted(Catalog.ADMINISTRATOR, password));
    return logins;
  }

  /// As of the last commit.
  public Optional<Login> find(String user) {
    if (unstored != null && user.equals(Catalog.ADMINISTRATOR)) {
      return Optional.of(new Login(Role.ADMINISTRATOR_ID, unstored));
    }
    return database
        .access()
        .role(user)
        .flatMap(
            role ->
                Optional.ofNullable(role.verifier())
                    .map(text -> new Login(role.id(), Verifier.of(text))));
  }

  /// For a client that sends the password itself.
  public Optional<Login> check(String user, String password) {
    Optional<Login> login = find(user);
    return login.map(Login::verifier).orElse(DECOY).matches(password) ? login : Optional.empty();
  }

  private static Logins withPassword(Database database, String password) {
    Verifier verifier = Verifier.of(password);
    try (Session session = database.connect()) {
      session
          .execute("ALTER ROLE %s PASSWORD '%s'".formatted(Catalog.ADMINISTRATOR, verifier.text()))
          .close();
      return new Logins(database, null);
    } catch (SluiceException failure) {
      if (failure.state() != SqlState.READ_ONLY_SQL_TRANSACTION) {
        throw failure;
      }
      return new Logins(database, verifier);
    }
  }
}
