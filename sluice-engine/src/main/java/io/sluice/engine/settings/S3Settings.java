package io.sluice.engine.settings;

import io.sluice.plan.catalog.FileAccess;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Where S3 is, and who asks. What a session has not set comes from Amazon's usual variables of the
/// environment, and from nowhere else: no file is read, and no service is asked for keys.
public final class S3Settings {
  private static final Setting<String> ENDPOINT =
      Setting.text("s3_endpoint", "", _ -> true, "a URL");
  private static final Setting<String> REGION =
      Setting.text("s3_region", "", _ -> true, "a region");
  private static final Setting<String> KEY_ID =
      Setting.text("s3_access_key_id", "", _ -> true, "any text");
  private static final Setting<String> SECRET_KEY = Setting.secret("s3_secret_access_key");
  private static final Setting<String> SESSION_TOKEN = Setting.secret("s3_session_token");

  public static final List<Setting<String>> ALL =
      List.of(ENDPOINT, REGION, KEY_ID, SECRET_KEY, SESSION_TOKEN);

  private S3Settings() {}

  /// The three parts of a key belong together, so all come from one place.
  public static FileAccess.S3 access(Settings settings, Map<String, String> environment) {
    UnaryOperator<String> variable = name -> environment.getOrDefault(name, "");
    List<String> key = Stream.of(KEY_ID, SECRET_KEY, SESSION_TOKEN).map(settings::get).toList();
    if (key.stream().allMatch(String::isEmpty)) {
      key =
          Stream.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
              .map(variable)
              .toList();
    }
    return new FileAccess.S3(
        first(
            settings.get(ENDPOINT),
            variable.apply("AWS_ENDPOINT_URL_S3"),
            variable.apply("AWS_ENDPOINT_URL")),
        first(
            settings.get(REGION),
            variable.apply("AWS_REGION"),
            variable.apply("AWS_DEFAULT_REGION"),
            "us-east-1"),
        key.get(0),
        key.get(1),
        key.get(2));
  }

  private static String first(String... values) {
    return Stream.of(values).filter(value -> !value.isEmpty()).findFirst().orElse("");
  }
}
