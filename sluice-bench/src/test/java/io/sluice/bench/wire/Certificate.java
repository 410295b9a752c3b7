package io.sluice.bench.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/// A self-signed certificate for 127.0.0.1, with its key, as PEM files.
public record Certificate(Path chain, Path key) {
  public static Certificate create(Path folder) throws Exception {
    Path store = folder.resolve("store.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    Collections.addAll(
        command,
        "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -alias a -storepass secret -keystore"
            .split(" "));
    command.add(store.toString());
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
    return new Certificate(
        pem(folder, "CERTIFICATE", keys.getCertificate("a").getEncoded()),
        pem(folder, "PRIVATE KEY", keys.getKey("a", "secret".toCharArray()).getEncoded()));
  }

  private static Path pem(Path folder, String label, byte[] bytes) throws IOException {
    return Files.writeString(
        folder.resolve(label.replace(' ', '-')),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(bytes)));
  }
}
