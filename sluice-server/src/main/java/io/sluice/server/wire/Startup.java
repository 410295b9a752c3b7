package io.sluice.server.wire;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads how a connection opens: perhaps a handshake, then a request to log in or to cancel.
final class Startup {
  sealed interface Request {}

  record Cancel(int processId, ByteBuffer secret) implements Request {}

  /// @param minorVersion of the protocol, as both sides have it
  record LogIn(String user, String database, Map<String, String> settings, int minorVersion)
      implements Request {}

  private static final int CANCEL = 80_877_102;
  private static final int START_TLS = 80_877_103;
  private static final int START_GSS = 80_877_104;
  private static final int MAJOR_VERSION = 3;
  private static final int NEWEST_MINOR_VERSION = 2;
  private static final byte TLS_HANDSHAKE = 0x16;

  /// `-c name=value` or `--name=value`, where a backslash keeps the next character as it is.
  private static final Pattern OPTION =
      Pattern.compile("\\G\\s*(?:-c\\s*|--)([^=\\s]+)=((?:[^\\\\\\s]++|\\\\.)*+)\\s*");

  private final Line line;
  private final Replies replies;
  private final @Nullable Tls tls;
  private boolean isEncrypted;

  Startup(Line line, Replies replies, @Nullable Tls tls) {
    this.line = line;
    this.replies = replies;
    this.tls = tls;
  }

  Request read() {
    Set<Integer> asked = new HashSet<>();
    while (true) {
      byte[] header = line.read(Integer.BYTES);
      if (header[0] == TLS_HANDSHAKE && tls != null && !isEncrypted && asked.isEmpty()) {
        encrypt(tls, header);
        continue;
      }
      Message packet =
          new Message(' ', line.read(Requests.bodyLength(header, Limits.SMALL_MESSAGE_BYTES)));
      int code = packet.integer();
      if (code == CANCEL) {
        return new Cancel(packet.integer(), packet.rest());
      }
      if (code != START_TLS && code != START_GSS || isEncrypted || !asked.add(code)) {
        line.buffer();
        return logIn(code, packet);
      }
      packet.end();
      if (code == START_TLS && tls != null) {
        line.write(new byte[] {'S'}, 1);
        encrypt(tls, new byte[0]);
      } else {
        line.write(new byte[] {'N'}, 1);
      }
    }
  }

  byte @Nullable [] channelBinding() {
    return isEncrypted ? requireNonNull(tls).channelBinding().orElse(null) : null;
  }

  private void encrypt(Tls with, byte[] consumed) {
    line.encrypt(with, consumed);
    isEncrypted = true;
  }

  private LogIn logIn(int version, Message packet) {
    int minor = version & 0xFFFF;
    if (version >>> 16 != MAJOR_VERSION) {
      throw new SluiceException(
          SqlState.FEATURE_NOT_SUPPORTED,
          "unsupported frontend protocol %d.%d: server supports 3.0 to 3.%d"
              .formatted(version >>> 16, minor, NEWEST_MINOR_VERSION));
    }
    if (!isEncrypted && !line.isLoopback()) {
      throw new SluiceException(
              SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
              "a connection from another machine must use TLS")
          .hint("Connect with sslmode=verify-full.");
    }
    Map<String, String> given = new LinkedHashMap<>();
    for (String name = packet.string(); !name.isEmpty(); name = packet.string()) {
      given.put(name, packet.string());
    }
    packet.end();
    declineExtensions(minor, given);

    String user = given.remove("user");
    if (user == null || user.isEmpty()) {
      throw new SluiceException(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "no user name specified in startup packet");
    }
    String database = Objects.requireNonNullElse(given.remove("database"), "");
    Map<String, String> settings =
        parseOptions(Objects.requireNonNullElse(given.remove("options"), ""));
    given.forEach((name, value) -> settings.put(name.toLowerCase(Locale.ROOT), value));
    return new LogIn(
        user,
        database.isEmpty() ? user : database,
        settings,
        Math.min(minor, NEWEST_MINOR_VERSION));
  }

  private void declineExtensions(int minor, Map<String, String> given) {
    List<String> extensions =
        given.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
    if (minor > NEWEST_MINOR_VERSION || !extensions.isEmpty()) {
      Replies reply =
          replies
              .begin('v')
              .integer(MAJOR_VERSION << 16 | Math.min(minor, NEWEST_MINOR_VERSION))
              .integer(extensions.size());
      extensions.forEach(reply::string);
      reply.end();
      extensions.forEach(given::remove);
    }
  }

  private static Map<String, String> parseOptions(String options) {
    Map<String, String> settings = new HashMap<>();
    int end = 0;
    for (Matcher option = OPTION.matcher(options); option.find(); end = option.end()) {
      settings.put(
          option.group(1).replace('-', '_').toLowerCase(Locale.ROOT),
          option.group(2).replaceAll("\\\\(.)", "$1"));
    }
    if (!options.substring(end).isBlank()) {
      throw new SluiceException(
              SqlState.SYNTAX_ERROR, "invalid connection option: " + options.substring(end))
          .hint("Write each as -c name=value.");
    }
    return settings;
  }
}
