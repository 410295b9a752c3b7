package io.sluice.engine.user;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.settings.S3Settings;
import io.sluice.engine.settings.Setting;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Rights;
import io.sluice.plan.catalog.Role;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/// The role that a session serves, as of the last commit. Asking takes no snapshot, and for the
/// administrator no lock. Thread-safe.
public final class SessionUser {
  /// These hold for all sessions, or decide how much of the machine one can take from the others.
  private static final Set<Setting<?>> RESTRICTED =
      Set.of(
          Settings.MEMORY_LIMIT,
          Settings.TEMP_DIRECTORY,
          Settings.TEMP_FILE_LIMIT,
          Settings.EXCHANGE_BUFFER,
          Settings.RESULT_BUFFER);

  private final Supplier<Access> latest;
  private final Role atLogin;
  private volatile boolean hidesKeys;

  /// Raises 28000 unless the role may log in.
  public SessionUser(Supplier<Access> latest, long id) {
    this.latest = latest;
    atLogin = latest.get().role(id).orElseThrow(() -> refused("the role has been dropped"));
    if (!atLogin.canLogIn()) {
      throw refused("role \"%s\" is not permitted to log in".formatted(atLogin.name()));
    }
  }

  public long id() {
    return atLogin.id();
  }

  public boolean isAdministrator() {
    return id() == Role.ADMINISTRATOR_ID;
  }

  public String name() {
    return now().orElse(atLogin).name();
  }

  public boolean isSuperuser() {
    return now().filter(Role::isSuperuser).isPresent();
  }

  public void requireExists() {
    if (now().isEmpty()) {
      throw refused("role \"%s\" has been dropped".formatted(atLogin.name()));
    }
  }

  /// With the values of the settings that describe the role.
  public Settings shownIn(Settings settings) {
    return isAdministrator()
        ? settings
        : settings
            .with(Settings.SESSION_AUTHORIZATION, name())
            .with(Settings.IS_SUPERUSER, isSuperuser() ? "on" : "off");
  }

  /// Carries out the assignment to the setting of that name, if the role may. Its value is not
  /// looked at before, since an error would tell which directories exist.
  public Settings assign(
      Settings settings, Statement.Name name, UnaryOperator<Settings> assignment) {
    Setting<?> setting = settings.find(name.text()).orElse(null);
    if (setting == null || isSuperuser()) {
      return assignment.apply(settings);
    }
    String denied = "permission denied to set parameter \"%s\"".formatted(setting.name());
    // A view would otherwise read from wherever its reader says.
    if (RESTRICTED.contains(setting) || S3Settings.ALL.contains(setting)) {
      throw Rights.denied(denied).at(name.offset());
    }
    Settings next = assignment.apply(settings);
    long mostThreads = Settings.THREADS.initial();
    if (setting.equals(Settings.THREADS) && next.get(Settings.THREADS) > mostThreads) {
      throw Rights.denied(denied)
          .detail("Only a superuser may set it above %d.".formatted(mostThreads))
          .at(name.offset());
    }
    return next;
  }

  /// @param hides whether its transaction writes a table that it may not read
  public void hideKeys(boolean hides) {
    hidesKeys = hides;
  }

  /// The error, without the values of a key that the role may not be allowed to see.
  public SluiceException censor(SluiceException failure) {
    SluiceException.Report report = failure.report();
    boolean showsKey =
        report.state() == SqlState.UNIQUE_VIOLATION
            || report.state() == SqlState.SERIALIZATION_FAILURE;
    return hidesKeys && showsKey ? new SluiceException(report.state(), report.message()) : failure;
  }

  private Optional<Role> now() {
    return isAdministrator() ? Optional.of(atLogin) : latest.get().role(id());
  }

  private static SluiceException refused(String message) {
    return new SluiceException(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, message);
  }
}
