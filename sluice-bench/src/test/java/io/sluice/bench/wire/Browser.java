package io.sluice.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// One tab of headless Chromium, driven by the DevTools protocol over a pipe.
final class Browser implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /// What the pages have asked for, and what Chromium has complained of.
  final List<String> requests = new ArrayList<>();

  final List<String> complaints = new ArrayList<>();

  private final Process process;
  private final Scanner answers;
  private String session;
  private int lastId;
  private boolean isLoaded;

  /// Skips the test without Chromium.
  Browser(Path folder) throws IOException {
    Process finder =
        new ProcessBuilder(System.getProperty("sluice.root") + "/scripts/chromium")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String program = new String(finder.getInputStream().readAllBytes(), UTF_8).strip();
    assumeTrue(!program.isEmpty(), "Chromium is not installed");
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "exec \"$@\" 3<&0 4>&1 >&2",
                "sh",
                program,
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + folder.resolve("profile")));
    Collections.addAll(
        command,
        "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-proxy-server --no-first-run --disable-background-networking --disable-component-update --disable-sync"
            .split(" ", -1));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    process = new ProcessBuilder(command).redirectError(folder.resolve("errors").toFile()).start();
    // A browser that hangs ends the test too.
    CompletableFuture.delayedExecutor(5, TimeUnit.MINUTES).execute(process::destroyForcibly);
    answers = new Scanner(process.getInputStream(), UTF_8).useDelimiter("\0");
    String tab =
        call("Target.createTarget", Map.of("url", "about:blank")).path("targetId").asText();
    session =
        call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
            .path("sessionId")
            .asText();
    for (String domain : List.of("Page", "Network", "Log")) {
      call(domain + ".enable", Map.of());
    }
  }

  void open(String url) throws IOException {
    load("Page.navigate", Map.of("url", url));
  }

  /// Clicks the first such element, and waits for the page that this leads to.
  void click(String selector) throws IOException {
    load(
        "Runtime.evaluate",
        Map.of(
            "expression",
            "document.querySelector(%s).click()".formatted(JSON.writeValueAsString(selector)),
            "userGesture",
            true));
  }

  JsonNode evaluate(String expression) throws IOException {
    return call("Runtime.evaluate", Map.of("expression", expression, "returnByValue", true))
        .path("result")
        .path("value");
  }

  List<String> texts(String selector) throws IOException {
    return evaluate(
            "[...document.querySelectorAll(%s)].map(each => each.textContent.trim())"
                .formatted(JSON.writeValueAsString(selector)))
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }

  void emulate(int width, String colourScheme) throws IOException {
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    call(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
  }

  void saveScreenshot(Path file) throws IOException {
    Files.write(
        file,
        Base64.getDecoder().decode(call("Page.captureScreenshot", Map.of()).path("data").asText()));
  }

  @Override
  public void close() throws IOException {
    // It ends with its pipe.
    process.getOutputStream().close();
    process.onExit().join();
  }

  private void load(String method, Map<String, ?> parameters) throws IOException {
    isLoaded = false;
    call(method, parameters);
    while (!isLoaded) {
      next();
    }
  }

  private JsonNode call(String method, Map<String, ?> parameters) throws IOException {
    Map<String, Object> message =
        new HashMap<>(Map.of("id", ++lastId, "method", method, "params", parameters));
    if (session != null) {
      message.put("sessionId", session);
    }
    process.getOutputStream().write((JSON.writeValueAsString(message) + '\0').getBytes(UTF_8));
    process.getOutputStream().flush();
    JsonNode answer;
    do {
      answer = next();
    } while (answer.path("id").asInt() != lastId);
    assertThat(answer.has("error") || answer.path("result").has("exceptionDetails"))
        .as("%s", answer)
        .isFalse();
    return answer.path("result");
  }

  private JsonNode next() throws IOException {
    JsonNode message = JSON.readTree(answers.next());
    switch (message.path("method").asText()) {
      case "Page.loadEventFired" -> isLoaded = true;
      case "Network.requestWillBeSent" -> requests.add(message.at("/params/request/url").asText());
      case "Log.entryAdded" -> complaints.add(message.at("/params/entry/text").asText());
      default -> {}
    }
    return message;
  }
}
