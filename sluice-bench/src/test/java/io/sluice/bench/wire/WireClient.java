package io.sluice.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.StringPreparation;
import io.sluice.engine.user.Verifier;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Speaks the protocol message by message, and puts the answers into words that two servers can be
/// compared by.
final class WireClient implements AutoCloseable {
  final Socket socket;
  private final DataInputStream in;
  final Map<String, String> settings = new HashMap<>();
  byte[] key;

  WireClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /// A string ends in a zero byte, a character is one byte, and a short two.
  static byte[] bytes(Object... parts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (Object part : parts) {
      switch (part) {
        case String text -> out.write((text + '\0').getBytes(UTF_8));
        case Character character -> out.write(character);
        case Short number -> out.writeShort(number);
        case Integer number -> out.writeInt(number);
        default -> out.write((byte[]) part);
      }
    }
    return bytes.toByteArray();
  }

  static byte[] packet(Object... parts) throws IOException {
    byte[] body = bytes(parts);
    return bytes(body.length + 4, body);
  }

  static byte[] message(char type, Object... parts) throws IOException {
    return bytes(type, packet(parts));
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  void send(char type, Object... parts) throws IOException {
    write(message(type, parts));
  }

  /// What the server says after the proof.
  List<String> logIn(String user, String password, String database, String... options)
      throws IOException {
    write(packet(3 << 16, "user", user, "database", database, bytes((Object[]) options), '\0'));
    assertThat(in.readByte()).isEqualTo((byte) 'R');
    body();
    String first = "n=,r=nonce";
    send('p', "SCRAM-SHA-256", first.length() + 3, ("n,," + first).getBytes(UTF_8));
    assertThat(in.readByte()).isEqualTo((byte) 'R');
    String challenge = UTF_8.decode(body().position(4)).toString();
    String[] fields = challenge.split(",", -1);
    byte[] salted =
        ScramFunctions.saltedPassword(
            Verifier.MECHANISM,
            StringPreparation.POSTGRESQL_PREPARATION,
            password.toCharArray(),
            Base64.getDecoder().decode(fields[1].substring(2)),
            Integer.parseInt(fields[2].substring(2)));
    byte[] clientKey = ScramFunctions.clientKey(Verifier.MECHANISM, salted);
    String last = "c=biws," + fields[0];
    byte[] signature =
        ScramFunctions.clientSignature(
            Verifier.MECHANISM,
            ScramFunctions.storedKey(Verifier.MECHANISM, clientKey),
            String.join(",", first, challenge, last));
    send(
        'p',
        (Object)
            (last
                    + ",p="
                    + Base64.getEncoder()
                        .encodeToString(ScramFunctions.clientProof(clientKey, signature)))
                .getBytes(UTF_8));
    return until('Z').stream().filter(line -> !line.matches("[RSK].*")).toList();
  }

  List<String> query(String sql) throws IOException {
    send('Q', sql);
    return until('Z');
  }

  /// The messages up to one of that type, or up to "end" if the server hangs up.
  List<String> until(char type) throws IOException {
    List<String> lines = new ArrayList<>();
    do {
      lines.add(next());
    } while (lines.getLast().charAt(0) != type && !lines.getLast().equals("end"));
    return lines;
  }

  String next() throws IOException {
    try {
      char type = (char) in.readByte();
      return (type + " " + words(type, body())).strip();
    } catch (EOFException | java.net.SocketException _) {
      return "end";
    }
  }

  private ByteBuffer body() throws IOException {
    return ByteBuffer.wrap(in.readNBytes(in.readInt() - 4));
  }

  private String words(char type, ByteBuffer body) {
    List<Object> words = new ArrayList<>();
    switch (type) {
      case 'E', 'N' -> {
        for (byte field = body.get(); field != 0; field = body.get()) {
          String value = string(body);
          if (field == 'V' || type == 'E' && (field == 'C' || field == 'P')) {
            words.add(value);
          }
        }
      }
      case 'T' -> {
        for (int left = body.getShort(); left > 0; left--) {
          words.add(string(body));
          body.position(body.position() + 6);
          words.add(List.of(body.getInt(), body.getShort(), body.getInt(), body.getShort()));
        }
      }
      case 'D' -> {
        for (int left = body.getShort(); left > 0; left--) {
          int length = body.getInt();
          words.add(length < 0 ? "NULL" : shown(body, length));
        }
      }
      case 'S' -> {
        String name = string(body);
        settings.put(name, string(body));
        words.add(name + "=" + settings.get(name));
      }
      case 'K' -> {
        key = new byte[body.remaining()];
        body.get(key);
      }
      case 'C' -> words.add(string(body));
      default -> words.add(shown(body, body.remaining()));
    }
    return words.stream().map(Object::toString).collect(Collectors.joining(" "));
  }

  /// As in a URL, but for the printable characters.
  private static String shown(ByteBuffer body, int length) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < length; i++) {
      byte next = body.get();
      text.append(
          next >= ' ' && next < 127 && next != '%'
              ? Character.toString(next)
              : "%" + HexFormat.of().toHexDigits(next));
    }
    return text.toString();
  }

  private static String string(ByteBuffer body) {
    int start = body.position();
    while (body.get(body.position()) != 0) {
      body.get();
    }
    body.get();
    return UTF_8.decode(body.slice(start, body.position() - 1 - start)).toString();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
