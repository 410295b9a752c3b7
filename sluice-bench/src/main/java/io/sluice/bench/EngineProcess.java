package io.sluice.bench;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// An engine in a child process, so that its memory and its JVM are its own. Steps and answers
/// cross a socket in a private directory, and the child does the timing.
final class EngineProcess implements Engine {
  /// The JVM around DuckDB only reads results, and should add little to its peak.
  private static final List<String> DUCKDB_JVM_OPTIONS =
      List.of("-Xmx512m", "-Xmn32m", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED");

  private static final int EXIT_SECONDS = 60;

  private final Contender contender;
  private final Path scratch;
  private final Process process;
  private final SocketChannel channel;

  EngineProcess(Contender contender, int nodeCount, List<String> sluiceOptions, Path directory)
      throws IOException {
    this.contender = contender;
    scratch = Files.createTempDirectory(directory, contender.name());
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    String classPath = System.getProperty("java.class.path");
    if (contender.isSluice()) {

      command.addAll(sluiceOptions);
    } else if (contender == Contender.SPARK) {
      command.addAll(SparkProcess.jvmOptions());
      classPath = Programs.folder("spark") + "/*" + File.pathSeparator + classPath;
    } else {
      command.addAll(DUCKDB_JVM_OPTIONS);
    }
    command.addAll(List.of("-cp", classPath, getClass().getName()));
    command.addAll(List.of(contender.name(), String.valueOf(nodeCount), scratch.toString()));
    try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(socket(scratch));
      process = new ProcessBuilder(command).redirectErrorStream(true).start();
      Thread.ofPlatform().daemon().start(() -> forwardOutput(server));
      channel = server.accept();
    }
  }

  /// This JVM's options, which are the launcher's, and then the given ones.
  static List<String> afterLaunchers(List<String> options) {
    return Stream.concat(
            ManagementFactory.getRuntimeMXBean().getInputArguments().stream(), options.stream())
        .toList();
  }

  /// The child's side: it answers steps until its parent closes the socket.
  static void main(String[] arguments) throws IOException {
    Path scratch = Path.of(arguments[2]);
    try (var channel = SocketChannel.open(socket(scratch));
        var engine =
            Contender.valueOf(arguments[0]).open(Integer.parseInt(arguments[1]), scratch)) {
      while (true) {
        Step step = (Step) receive(channel);
        try {
          send(channel, engine.run(step));
        } catch (BenchException failure) {
          send(channel, String.valueOf(failure.getMessage()));
        }
      }
    } catch (EOFException _) {
      // The parent has finished.
    } catch (BenchException failure) {
      System.err.println(failure.getMessage());
    }
  }

  @Override
  public Answer run(Step step) {
    try {
      send(channel, step);
      Object reply = receive(channel);
      if (reply instanceof Answer answer) {
        return answer;
      }
      throw new BenchException(contender.title() + " failed: " + reply);
    } catch (IOException failure) {
      throw new BenchException("the process of " + contender.title() + " has ended", failure);
    }
  }

  /// The directory that it writes to.
  Path scratch() {
    return scratch;
  }

  /// The most memory that was ever resident, where the system tells: Linux's `VmHWM`.
  OptionalLong peakBytes() {
    return statusBytes("VmHWM");
  }

  OptionalLong statusBytes(String field) {
    return Programs.statusBytes(process.toHandle(), field);
  }

  /// Lets the child end by itself, so that a profiler in it writes its recording.
  @Override
  public void close() {
    try {
      channel.close();
      if (process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS)) {
        return;
      }
    } catch (IOException | InterruptedException _) {
      // It is ended by force instead.
    }
    process.destroyForcibly();
  }

  /// Keeps the child's output out of the report. Closing the server ends the wait for a child that
  /// could not start.
  private void forwardOutput(ServerSocketChannel server) {
    try (server) {
      process.getInputStream().transferTo(System.err);
    } catch (IOException _) {
      // The child has ended.
    }
  }

  private static UnixDomainSocketAddress socket(Path scratch) {
    return UnixDomainSocketAddress.of(scratch.resolve("socket"));
  }

  private static void send(SocketChannel channel, Serializable message) throws IOException {
    var out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    out.writeObject(message);
    out.flush();
  }

  // One message is in flight at a time, so the buffer never reads into the next.
  private static Object receive(SocketChannel channel) throws IOException {
    try {
      return new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(channel)))
          .readObject();
    } catch (ClassNotFoundException failure) {
      throw new IOException(failure);
    }
  }
}
