package io.sluice.engine.settings;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TimeZones;
import io.sluice.plan.Statement;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One session's settings, as an immutable value.
public final class Settings {
  public static final Setting<Long> THREADS =
      Setting.count("threads", Runtime.getRuntime().availableProcessors(), 1024);

  /// For the whole database, on the heap and off it. By default, four fifths of the heap's size.
  public static final Setting<Long> MEMORY_LIMIT =
      Setting.bytes(
          "memory_limit", (Runtime.getRuntime().maxMemory() >> 20) * 4 / 5 << 20, 1 << 20);

  public static final Setting<String> TEMP_DIRECTORY =
      Setting.text(
          "temp_directory",
          System.getProperty("java.io.tmpdir"),
          path -> new File(path).isDirectory(),
          "a directory that exists");
  public static final Setting<Long> TEMP_FILE_LIMIT = Setting.bytes("temp_file_limit", 1L << 40, 0);
  public static final Setting<Long> STATEMENT_TIMEOUT = Setting.milliseconds("statement_timeout");
  public static final Setting<Boolean> PRESERVE_INSERTION_ORDER =
      Setting.flag("preserve_insertion_order", true);
  public static final Setting<Boolean> ENABLE_CTE_BATCH_SCAN =
      Setting.flag("enable_cte_batch_scan", true);

  /// Zero lets the engine choose.
  public static final Setting<Long> EXCHANGE_BUFFER = Setting.bytes("exchange_buffer", 0, 0);

  public static final Setting<Long> RESULT_BUFFER = Setting.bytes("result_buffer", 0, 0);

  public static final Setting<TimeZones.Setting> TIME_ZONE =
      new Setting<>(
          "TimeZone",
          TimeZones.Setting.class,
          TimeZones.ofSetting("UTC"),
          TimeZones::ofSetting,
          TimeZones.Setting::name,
          "a zone such as 'Europe/Berlin'");

  private static final List<Setting<?>> ALL =
      List.of(
          THREADS,
          MEMORY_LIMIT,
          TEMP_DIRECTORY,
          TEMP_FILE_LIMIT,
          STATEMENT_TIMEOUT,
          PRESERVE_INSERTION_ORDER,
          ENABLE_CTE_BATCH_SCAN,
          EXCHANGE_BUFFER,
          RESULT_BUFFER,
          TIME_ZONE);

  public static final Settings DEFAULTS = new Settings(Map.of());

  private final Map<String, Object> changed;

  private Settings(Map<String, Object> changed) {
    this.changed = changed;
  }

  public static Setting<?> named(Statement.Name name) {
    for (Setting<?> setting : ALL) {
      if (setting.name().equalsIgnoreCase(name.text())) {
        return setting;
      }
    }
    SluiceException unknown =
        name.text().equalsIgnoreCase("work_mem")
            ? SluiceException.unsupported("the setting work_mem")
            : new SluiceException(
                SqlState.UNDEFINED_OBJECT,
                "unrecognized configuration parameter \"%s\"".formatted(name.text()));
    throw unknown
        .hint(
            "The settings are "
                + ALL.stream().map(Setting::name).collect(Collectors.joining(", "))
                + ".")
        .at(name.offset());
  }

  public <T> T get(Setting<T> setting) {
    return setting.type().cast(changed.getOrDefault(setting.name(), setting.initial()));
  }

  public <T> String show(Setting<T> setting) {
    return setting.show().apply(get(setting));
  }

  public <T> Settings with(Setting<T> setting, T value) {
    Map<String, Object> next = new HashMap<>(changed);
    next.put(setting.name(), value);
    return new Settings(next);
  }

  /// Without a text, the setting goes back to its default.
  public <T> Settings withText(Setting<T> setting, @Nullable String text) {
    T value = text == null ? setting.initial() : setting.parse().apply(text);
    if (value == null) {
      throw new SluiceException(
              SqlState.INVALID_PARAMETER_VALUE,
              "invalid value for parameter \"%s\": \"%s\"".formatted(setting.name(), text))
          .hint("It takes " + setting.accepted() + ".");
    }
    return with(setting, value);
  }
}
