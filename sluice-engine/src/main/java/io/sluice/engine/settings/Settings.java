package io.sluice.engine.settings;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Machine;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.TimeZones;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Statement;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SettingState;
import io.sluice.planner.Planner;
import io.sluice.sql.Sql;
import io.sluice.sql.type.Spelling;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One session's settings, as an immutable value.
public final class Settings {
  private static final Pattern INTERVAL = Pattern.compile("(?i)interval *'(.*)'");

  /// By their names in lower case.
  private static final Map<String, Setting<?>> ALL = new LinkedHashMap<>();

  public static final Setting<Long> THREADS =
      declare(Setting.count("threads", Runtime.getRuntime().availableProcessors(), 1, 1024));

  /// For the whole database, on the heap and off it. By default, half of the heap's size.
  public static final Setting<Long> MEMORY_LIMIT =
      declare(Setting.bytes("memory_limit", Machine.heapShareBytes(), 1 << 20));

  /// For one operator on one node. Zero leaves it a share of what `memory_limit` has left.
  public static final Setting<Long> WORK_MEM = declare(Setting.bytes("work_mem", 0, 0));

  public static final Setting<String> TEMP_DIRECTORY =
      declare(
          Setting.text(
              "temp_directory",
              System.getProperty("java.io.tmpdir"),
              path -> new File(path).isDirectory(),
              "a directory that exists"));
  public static final Setting<Long> TEMP_FILE_LIMIT =
      declare(Setting.bytes("temp_file_limit", 1L << 40, 0));
  public static final Setting<Long> STATEMENT_TIMEOUT =
      declare(Setting.milliseconds("statement_timeout"));
  public static final Setting<Boolean> PRESERVE_INSERTION_ORDER =
      declare(Setting.flag("preserve_insertion_order", true));
  public static final Setting<Boolean> ENABLE_CTE_BATCH_SCAN =
      declare(Setting.flag("enable_cte_batch_scan", true));

  /// Zero lets the engine choose.
  public static final Setting<Long> EXCHANGE_BUFFER =
      declare(Setting.bytes("exchange_buffer", 0, 0));

  public static final Setting<Long> RESULT_BUFFER = declare(Setting.bytes("result_buffer", 0, 0));

  private static final Setting<String> DISABLED_REWRITES =
      declare(
          Setting.text(
              "disabled_rewrites",
              "",
              list -> Planner.optionalRewrites().containsAll(words(list)),
              "some of " + String.join(", ", Planner.optionalRewrites())));

  private static final Setting<Long> JOIN_COLLAPSE_LIMIT =
      declare(Setting.count("join_collapse_limit", Tuning.NO_COLLAPSE_LIMIT, 1, Integer.MAX_VALUE));
  private static final Setting<Boolean> FAST_QUERY_SHIPPING =
      declare(Setting.flag("enable_fast_query_shipping", true));
  private static final Setting<Boolean> STREAMS =
      declare(Setting.flag("enable_stream_operator", true));
  private static final Setting<Boolean> BROADCAST = declare(Setting.flag("enable_broadcast", true));
  private static final Setting<Long> AGGREGATE_SHAPE =
      declare(Setting.count("best_agg_plan", 0, 0, 3));
  private static final Setting<Tuning.SkewOption> SKEW =
      declare(Setting.choice("skew_option", Tuning.SkewOption.class, Tuning.SkewOption.NORMAL));
  private static final Setting<Boolean> ADAPTIVE_STREAM =
      declare(Setting.flag("enable_adaptive_stream", true));
  private static final Setting<Boolean> RUNTIME_FILTER =
      declare(Setting.flag("enable_runtime_filter", true));
  private static final Setting<Boolean> RANGED_WINDOW =
      declare(Setting.flag("enable_ranged_window", true));
  private static final Setting<Boolean> FUNCTION_CACHE =
      declare(Setting.flag("enable_function_cache", true));
  public static final Setting<Boolean> SHARED_FILES =
      declare(Setting.flag("enable_shared_files", true));
  private static final Setting<Long> BROADCAST_LIMIT =
      declare(Setting.bytes("broadcast_limit", Tuning.DEFAULT_BROADCAST_LIMIT, 0));
  private static final Setting<Long> STREAM_MIN_ROWS =
      declare(Setting.count("stream_min_rows", Tuning.DEFAULT_STREAM_MIN_ROWS, 0, 1L << 60));
  public static final Setting<TimeZones.Setting> TIME_ZONE =
      declare(
          new Setting<>(
              "TimeZone",
              TimeZones.Setting.class,
              TimeZones.ofSetting("UTC"),
              Setting.joined(Settings::parseZone),
              TimeZones.Setting::name,
              "a zone such as 'Europe/Berlin'"));

  public static final Setting<SearchPath> SEARCH_PATH =
      declare(
          new Setting<>(
              "search_path",
              SearchPath.class,
              new SearchPath(List.of("$user", Schemas.PUBLIC)),
              SearchPath::new,
              SearchPath::show,
              "a list of schemas"));

  public static final Setting<String> SESSION_AUTHORIZATION =
      declare(Setting.readOnly("session_authorization", Catalog.ADMINISTRATOR));
  public static final Setting<String> IS_SUPERUSER =
      declare(Setting.readOnly("is_superuser", "on"));

  public enum PlanCacheMode {
    AUTO,
    FORCE_GENERIC_PLAN,
    FORCE_CUSTOM_PLAN
  }

  public static final Setting<PlanCacheMode> PLAN_CACHE_MODE =
      declare(Setting.choice("plan_cache_mode", PlanCacheMode.class, PlanCacheMode.AUTO));

  /// The least level of a remark that the client is sent.
  public enum MessageLevel {
    DEBUG5,
    DEBUG4,
    DEBUG3,
    DEBUG2,
    DEBUG1,
    DEBUG,
    LOG,
    NOTICE,
    WARNING,
    ERROR
  }

  public static final Setting<MessageLevel> CLIENT_MIN_MESSAGES =
      declare(Setting.choice("client_min_messages", MessageLevel.class, MessageLevel.NOTICE));

  /// Each mode of a transaction starts as the setting whose name has `default_` before its own.
  private static final List<Mode<?>> MODES = new ArrayList<>();

  public static final Setting<String> TRANSACTION_ISOLATION =
      declareMode("transaction_isolation", Settings::isolation);
  public static final Setting<Boolean> TRANSACTION_READ_ONLY =
      declareMode("transaction_read_only", name -> Setting.flag(name, false));

  static {
    S3Settings.ALL.forEach(Settings::declare);
    // It matters only to a serializable transaction.
    declareMode("transaction_deferrable", name -> Setting.flag(name, false));
    // Scripts and drivers set and read these.
    declare(Setting.text("application_name", "", _ -> true, "any text"));
    declare(Setting.fixed("client_encoding", "UTF8", "UTF-8", "'utf-8'", "UNICODE", "SQL_ASCII"));
    declare(Setting.fixed("server_encoding", "UTF8"));
    declare(Setting.fixed("password_encryption", "scram-sha-256"));
    declare(Setting.fixed("integer_datetimes", "on"));
    declare(Setting.fixed("bytea_output", "hex"));
    declare(Setting.fixed("server_version_num", "180000"));
    // Each of these values asks for the shortest digits that read back exactly.
    declare(Setting.count("extra_float_digits", 1, 1, 3));
    declare(Setting.fixed("DateStyle", "ISO, MDY", "ISO", "MDY", "ISO,MDY"));
    declare(Setting.fixed("IntervalStyle", "postgres"));
    declare(Setting.fixed("server_version", "18.0"));
    declare(Setting.fixed("standard_conforming_strings", "on", "true"));
    declare(Setting.fixed("max_identifier_length", "63"));
    declare(Setting.fixed("max_index_keys", "32"));
    declare(Setting.fixed("in_hot_standby", "off"));
    declare(Setting.fixed("lc_messages", "C"));
    declare(Setting.fixed("default_tablespace", ""));
    declare(Setting.fixed("xmloption", "content"));
    declare(Setting.fixed("lock_timeout", "0"));
    declare(Setting.fixed("transaction_timeout", "0"));
    declare(Setting.fixed("idle_in_transaction_session_timeout", "0"));
    // Each of these only allows something that Sluice never does, or skips what it always does.
    List.of(
            "check_function_bodies",
            "escape_string_warning",
            "jit",
            "row_security",
            "synchronous_commit")
        .forEach(name -> declare(Setting.flag(name, true)));
  }

  public static final Settings DEFAULTS = new Settings(Map.of(), Map.of());

  private record Mode<T>(Setting<T> current, Setting<T> initial) {
    Settings reset(Settings settings) {
      return settings.with(current, settings.get(initial));
    }

    Settings copy(Settings from, Settings to) {
      return to.with(current, from.get(current));
    }
  }

  private final Map<String, Object> changed;

  /// Where one database's defaults differ from the settings' own.
  private final Map<String, Object> defaults;

  private volatile @Nullable Tuning lastTuning;

  private Settings(Map<String, Object> changed, Map<String, Object> defaults) {
    this.defaults = defaults;
    this.changed = changed;
  }

  /// A name with a dot is a program's own setting, which exists once it has been set.
  public Optional<Setting<?>> find(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    return Optional.ofNullable(
        key.contains(".") && changed.containsKey(key) ? custom(key) : ALL.get(key));
  }

  public Setting<?> named(Statement.Name name) {
    return find(name.text()).orElseThrow(() -> unknown(name));
  }

  public <T> T get(Setting<T> setting) {
    return setting.type().cast(changed.getOrDefault(setting.name(), setting.initial()));
  }

  public <T> String show(Setting<T> setting) {
    return setting.show().apply(get(setting));
  }

  public boolean hasSameValuesAs(Settings other) {
    return changed.equals(other.changed);
  }

  public Tuning tuning(int nodeCount) {
    Tuning known = lastTuning;
    if (known == null || known.nodeCount() != nodeCount) {
      known = newTuning(nodeCount);
      lastTuning = known;
    }
    return known;
  }

  private Tuning newTuning(int nodeCount) {
    return new Tuning(
        nodeCount,
        get(PRESERVE_INSERTION_ORDER),
        List.copyOf(words(get(DISABLED_REWRITES))),
        get(JOIN_COLLAPSE_LIMIT).intValue(),
        get(FAST_QUERY_SHIPPING),
        get(STREAMS),
        get(BROADCAST),
        get(AGGREGATE_SHAPE).intValue(),
        get(SKEW),
        get(ADAPTIVE_STREAM),
        get(RUNTIME_FILTER),
        get(RANGED_WINDOW),
        get(FUNCTION_CACHE),
        get(BROADCAST_LIMIT),
        get(STREAM_MIN_ROWS));
  }

  public <T> Settings with(Setting<T> setting, T value) {
    if (value.equals(changed.get(setting.name()))) {
      return this;
    }
    Map<String, Object> next = new HashMap<>(changed);
    next.put(setting.name(), value);
    return new Settings(next, defaults);
  }

  /// With a value that `RESET` goes back to.
  public <T> Settings withDefault(Setting<T> setting, T value) {
    Map<String, Object> next = new HashMap<>(defaults);
    next.put(setting.name(), value);
    return new Settings(changed, next).with(setting, value);
  }

  /// With defaults that are written as `SHOW` prints them.
  public Settings withDefaults(Map<String, String> values) {
    Settings result = this;
    for (Map.Entry<String, String> entry : values.entrySet()) {
      Statement.Name name = new Statement.Name(entry.getKey(), -1);
      Setting<?> setting = assignable(name);
      if (setting.equals(MEMORY_LIMIT)) {
        throw SluiceException.unsupported("memory_limit for one connection")
            .hint("It holds for all. Use SET, or work_mem.");
      }
      result = result.with(assignment(entry.getKey(), entry.getValue())).asDefault(setting);
    }
    return result;
  }

  /// @param value as `SHOW` prints it, or null for the default
  public static Statement.Assignment assignment(String name, @Nullable String value) {
    List<String> values =
        value == null
            ? List.of()
            : name.equalsIgnoreCase(SEARCH_PATH.name()) && !value.isBlank()
                ? Sql.names(value)
                : List.of(value);
    return new Statement.Assignment(new Statement.Name(name, -1), values);
  }

  /// In the order of their names, and without a program's own.
  public List<SettingState> states() {
    return new TreeMap<>(ALL).values().stream().map(this::state).toList();
  }

  public Settings with(Statement.Assignment assignment) {
    Statement.Name name = assignment.setting();
    try {
      return withValues(assignable(name), assignment.values());
    } catch (SluiceException invalid) {
      throw invalid.at(name.offset());
    }
  }

  /// As a new transaction has them.
  public Settings withDefaultModes() {
    Settings result = this;
    for (Mode<?> mode : MODES) {
      result = mode.reset(result);
    }
    return result;
  }

  public Settings withModesOf(Settings other) {
    Settings result = this;
    for (Mode<?> mode : MODES) {
      result = mode.copy(other, result);
    }
    return result;
  }

  private <T> SettingState state(Setting<T> setting) {
    return new SettingState(
        setting.name(),
        setting.type(),
        show(setting),
        withValues(setting, List.of()).show(setting),
        DEFAULTS.show(setting));
  }

  private <T> Settings asDefault(Setting<T> setting) {
    return withDefault(setting, get(setting));
  }

  private Setting<?> assignable(Statement.Name name) {
    return name.text().contains(".") ? custom(name.text()) : named(name);
  }

  private <T> Settings withValues(Setting<T> setting, List<String> values) {
    T value =
        values.isEmpty()
            ? setting.type().cast(defaults.getOrDefault(setting.name(), setting.initial()))
            : setting.parse().apply(values);
    if (value == null) {
      throw new SluiceException(
              SqlState.INVALID_PARAMETER_VALUE,
              "invalid value for parameter \"%s\": \"%s\""
                  .formatted(setting.name(), String.join(", ", values)))
          .hint("It takes " + setting.accepted() + ".");
    }
    return with(setting, value);
  }

  private static SluiceException unknown(Statement.Name name) {
    SluiceException error =
        new SluiceException(
            SqlState.UNDEFINED_OBJECT,
            "unrecognized configuration parameter \"%s\"".formatted(name.text()));
    return Spelling.suggest(error.at(name.offset()), name.text(), List.copyOf(ALL.keySet()));
  }

  private static <T> Setting<T> declare(Setting<T> setting) {
    ALL.put(setting.name().toLowerCase(Locale.ROOT), setting);
    return setting;
  }

  private static <T> Setting<T> declareMode(String name, Function<String, Setting<T>> named) {
    Mode<T> mode = new Mode<>(declare(named.apply(name)), declare(named.apply("default_" + name)));
    MODES.add(mode);
    return mode.current();
  }

  private static Setting<String> custom(String name) {
    return Setting.text(name, "", _ -> true, "any text");
  }

  /// Whichever level is asked for, a transaction reads one snapshot.
  private static Setting<String> isolation(String name) {
    List<String> levels = List.of("repeatable read", "read committed", "read uncommitted");
    Function<String, @Nullable String> parse =
        text -> {
          if (text.equalsIgnoreCase("serializable")) {
            throw SluiceException.unsupported("the isolation level SERIALIZABLE")
                .hint("Transactions have snapshot isolation, which is REPEATABLE READ.");
          }
          return levels.stream().filter(text::equalsIgnoreCase).findFirst().orElse(null);
        };
    return new Setting<>(
        name,
        String.class,
        levels.getFirst(),
        Setting.joined(parse),
        level -> level,
        String.join(" or ", levels));
  }

  private static TimeZones.@Nullable Setting parseZone(String text) {
    Matcher interval = INTERVAL.matcher(text);
    if (!interval.matches()) {
      return TimeZones.ofSetting(text);
    }
    Interval offset = (Interval) TextForm.of(SqlType.INTERVAL).parse(interval.group(1));
    if (offset.months() != 0
        || offset.days() != 0
        || Math.abs(offset.micros() / Interval.MICROS_PER_DAY) > 0) {
      return null;
    }
    int seconds = (int) TimeUnit.MICROSECONDS.toSeconds(offset.micros());
    return TimeZones.ofSetting(
        seconds == 0 ? "0" : "<" + TimeZones.format(seconds) + ">" + TimeZones.format(-seconds));
  }

  private static Set<String> words(String list) {
    return Arrays.stream(list.split(",", -1))
        .map(String::strip)
        .filter(word -> !word.isEmpty())
        .collect(Collectors.toSet());
  }
}
