package io.sluice.engine.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.plan.catalog.FileAccess;
import java.util.Map;
import org.junit.jupiter.api.Test;

class S3SettingsTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "AWS_ENDPOINT_URL",
          "http://127.0.0.1:1",
          "AWS_DEFAULT_REGION",
          "eu-west-1",
          "AWS_ACCESS_KEY_ID",
          "id",
          "AWS_SECRET_ACCESS_KEY",
          "secret",
          "AWS_SESSION_TOKEN",
          "token");

  @Test
  void withoutAnythingSetThereIsNoKey() {
    assertThat(S3Settings.access(Settings.DEFAULTS, Map.of()))
        .isEqualTo(new FileAccess.S3("", "us-east-1", "", "", ""));
  }

  @Test
  void theEnvironmentFillsInButNeverAPartOfAKey() {
    assertThat(S3Settings.access(Settings.DEFAULTS, ENVIRONMENT))
        .isEqualTo(new FileAccess.S3("http://127.0.0.1:1", "eu-west-1", "id", "secret", "token"));
    Settings own =
        Settings.DEFAULTS.withDefaults(
            Map.of("s3_access_key_id", "a", "s3_secret_access_key", "b", "s3_region", "r"));
    assertThat(S3Settings.access(own, ENVIRONMENT))
        .isEqualTo(new FileAccess.S3("http://127.0.0.1:1", "r", "a", "b", ""));
  }
}
