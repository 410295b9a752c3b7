package io.sluice.cluster.net;

import static io.sluice.cluster.net.EndpointTest.failure;
import static io.sluice.cluster.net.EndpointTest.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBuf;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.node.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// An endpoint refuses what is not a healthy member of its cluster, and carries on.
@Timeout(120)
class ConnectionGuardsTest {
  private static final ClusterSecret OTHER_SECRET = ClusterSecret.of(ClusterSecret.generate());
  private static final Limits ENCRYPTED = new Limits(1 << 20, Station.PATIENCE, 8, true);
  private static final Limits IMPATIENT = new Limits(1 << 20, Duration.ofMillis(600), 8, false);
  private static final byte[] REFUSAL = new byte[Credentials.PROOF_BYTES];

  record OtherCall() implements Call<Message.Done> {}

  @Test
  void aWrongSecretVersionOrMemberIsRefusedByName() throws Exception {
    try (Station node = new Station(1);
        Station wrongSecret =
            new Station(0, Endpoint.ofMember(0, OTHER_SECRET, Station.TestCall.class));
        Station wrongVersion =
            new Station(0, Endpoint.ofMember(0, Station.SECRET, OtherCall.class));
        Station misled = new Station(0)) {
      assertRefused(wrongSecret, 1, node.address, "does not have the same cluster secret");
      assertRefused(
          wrongVersion, 1, node.address, "it runs Sluice " + Credentials.versionOf(Stranger.CODEC));
      assertRefused(misled, 2, node.address, "node dn2 has its address");
      assertCarriesOn(node);
    }
    assertThat(failure(() -> ClusterSecret.of("sluice")).state())
        .isEqualTo(SqlState.CONFIG_FILE_ERROR);
  }

  @Test
  void aProofIsNeitherReplayedNorRelayed() throws Exception {
    try (Station node = new Station(1);
        Station member = new Station(0);
        Tap tap = new Tap(node);
        Stranger first = new Stranger(node);
        Stranger second = new Stranger(node)) {
      byte[] hello = first.newHello(Stranger.MEMBER);
      byte[] proof = first.proof(Stranger.MEMBER, hello);
      first.write(hello, proof);
      assertThat(first.read(Credentials.PROOF_BYTES))
          .hasSize(proof.length)
          .isNotEqualTo(REFUSAL)
          .isNotEqualTo(proof);
      second.write(hello, proof);
      assertThat(second.rest()).isEqualTo(REFUSAL);
      assertRefused(member, 1, tap.address(), "cluster secret");
      assertCarriesOn(node);
    }
  }

  @Test
  void offLoopbackEitherEndInsistsOnTls() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    InetAddress far = InetAddress.ofLiteral("192.0.2.1");
    byte[] near = Stranger.MEMBER.newHello(loopback, loopback);
    assertThat(Credentials.encrypts(near, near)).isFalse();
    assertThat(Credentials.encrypts(near, Stranger.MEMBER.newHello(loopback, far))).isTrue();
    assertThat(Credentials.encrypts(Stranger.MEMBER.newHello(far, loopback), near)).isTrue();
    try (Station a = new Station(0, ENCRYPTED);
        Station b = new Station(1);
        Tap tap = new Tap(b)) {
      a.endpoint.keepConnected(Map.of(1, tap.address()));
      a.expect("connected 1");
      byte[] text = "a private matter".getBytes(UTF_8);
      assertThat(a.endpoint.call(1, new Station.Echo(text))).isEqualTo(text);
      assertThat(tap.passed())
          .startsWith("SLUICE")
          .doesNotContain("private")
          .doesNotContain("secret");
    }
  }

  /// That is what someone who relays the proofs would have to do next.
  @ParameterizedTest
  @ValueSource(strings = {"the cluster's", "another", "none", "no TLS"})
  void rightProofsAreNotEnoughWithoutTheClustersCertificate(String certificate) throws Exception {
    try (Station node = new Station(1, ENCRYPTED);
        Stranger stranger = new Stranger(node)) {
      byte[] hello = stranger.newHello(Stranger.MEMBER);
      byte[] introduction =
          ByteBuffer.allocate(Handshake.INTRODUCTION_BYTES).putInt(0).putInt(1).array();
      stranger.write(
          hello,
          stranger.proof(Stranger.MEMBER, hello),
          certificate.equals("no TLS") ? introduction : new byte[0]);
      stranger.read(Credentials.PROOF_BYTES);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(
          (certificate.equals("another") ? OTHER_SECRET : Station.SECRET)
              .keyStore("nodes", new char[] {'x'}),
          new char[] {'x'});
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(Station.SECRET.keyStore("nodes", new char[] {'x'}));
      SSLContext tls = SSLContext.getInstance("TLSv1.3");
      tls.init(
          certificate.equals("none") ? null : keys.getKeyManagers(),
          trust.getTrustManagers(),
          null);
      int verdict;
      try (java.net.Socket secured =
          tls.getSocketFactory().createSocket(stranger.socket, "localhost", 0, true)) {
        secured.getOutputStream().write(introduction);
        verdict = secured.getInputStream().read();
      } catch (IOException _) {
        verdict = -1;
      }
      if (certificate.equals("the cluster's")) {
        assertThat(verdict).isEqualTo(Handshake.WELCOME);
      } else {
        assertThat(verdict).isEqualTo(-1);
        node.expectNothing();
      }
    }
  }

  @Test
  void idleStrangersMakeRoomAndTimeOut() throws Exception {
    try (Station node = new Station(1, new Limits(1 << 20, Duration.ofHours(1), 2, false));
        Stranger oldest = new Stranger(node);
        Stranger _ = new Stranger(node);
        Stranger _ = new Stranger(node)) {
      assertThat(oldest.rest()).isEmpty();
      assertCarriesOn(node);
    }
    try (Station node = new Station(1, IMPATIENT);
        Stranger idle = new Stranger(node)) {
      assertThat(idle.rest()).isEmpty();
    }
  }

  @Test
  void silenceIsALossAndAnIdleConnectionIsNot() throws Exception {
    Limits limits = new Limits(1 << 20, Duration.ofSeconds(1), 8, true);
    try (Station a = new Station(0, limits);
        Station b = new Station(1, limits);
        Tap tap = new Tap(b)) {
      a.endpoint.keepConnected(Map.of(1, tap.address()));
      assertThat(a.endpoint.awaitPeer(1, Station.PATIENCE)).isTrue();
      CompletableFuture<Message.Done> answer = a.endpoint.callAsync(1, new Station.Wait());
      Thread.sleep(1500);
      assertThat(answer).isNotDone();
      tap.isCut = true;
      assertThat(((SluiceException) catchThrowable(answer::join).getCause()).state())
          .isEqualTo(SqlState.CONNECTION_FAILURE);
      b.gate.complete(true);
      tap.isCut = false;
      a.expect("connected 1", "lost 1", "connected 1");
      assertThat(a.endpoint.call(1, new Station.Echo(new byte[1]))).hasSize(1);
    }
  }

  @Test
  void aFrameBeyondTheLimitIsRefusedBeforeItArrives() throws Exception {
    try (Station node = new Station(1, new Limits(1 << 20, Duration.ofHours(1), 8, false))) {
      for (int length : new int[] {2 << 20, Integer.MAX_VALUE, -1, 0}) {
        try (Stranger member = new Stranger(node).join()) {
          member.write(ByteBuffer.allocate(4).putInt(length).array());
          node.expect("connected 0", "lost 0");
        }
      }
      assertCarriesOn(node);
    }
  }

  @Test
  void damagedHandshakesAndFramesEndOnlyTheirOwnConnections() throws Exception {
    Random random = new Random(1);
    Frames frames = new Frames(Stranger.CODEC, Limits.DEFAULT);
    ByteArrayOutputStream sound = new ByteArrayOutputStream();
    for (ByteBuf frame :
        List.of(
            frames.encode(Frames.Kind.NOTICE, 0, numbered(1, 2, 3)),
            Frames.heartbeat(),
            frames.encode(Frames.Kind.REQUEST, 1, new Station.Echo(new byte[5])),
            frames.encode(Frames.Kind.ANSWER, 1, new Message.Done()),
            frames.encode(Frames.Kind.NOTICE, 0, new Message.Start(2)),
            frames.encode(Frames.Kind.REQUEST, 2, new Message.Finish(2, true)))) {
      frame.readBytes(sound, frame.readableBytes()).release();
    }
    try (Station node = new Station(1)) {
      for (int round = 0; round < Integer.getInteger("sluice.fuzz", 100); round++) {
        try (Stranger stranger = new Stranger(node)) {
          byte[] hello = stranger.newHello(Stranger.MEMBER);
          byte[] opening =
              ByteBuffer.allocate(hello.length + Credentials.PROOF_BYTES)
                  .put(hello)
                  .put(stranger.proof(Stranger.MEMBER, hello))
                  .array();
          opening[random.nextInt(opening.length)] ^= (byte) (1 + random.nextInt(255));
          stranger.write(opening, new byte[Handshake.INTRODUCTION_BYTES], sound.toByteArray());
          assertThat(stranger.rest()).isIn(new byte[0], REFUSAL);
        }
        try (Stranger member = new Stranger(node).join()) {
          byte[] damaged = sound.toByteArray();
          random
              .ints(1 + random.nextInt(3), 0, damaged.length)
              .forEach(at -> damaged[at] = (byte) (random.nextInt() >> random.nextInt(32)));
          member.write(damaged);
          // Its answer, or the hang-up, shows that the frames have been read.
          member.socket.setSoTimeout(10);
          var _ = catchThrowable(() -> member.read(100));
        }
        node.expect("connected 0");
        for (Object event = node.next(); !event.equals("lost 0"); event = node.next()) {
          if (event.equals("waiting")) {
            node.gate.complete(true);
          }
        }
      }
      assertCarriesOn(node);
    }
  }

  private static void assertRefused(
      Station dialer, int member, InetSocketAddress address, String why)
      throws InterruptedException {
    dialer.endpoint.keepConnected(Map.of(member, address));
    SluiceException.Report report;
    do {
      Thread.sleep(10);
      report = failure(() -> dialer.endpoint.tell(member, numbered(1))).report();
    } while (report.detail() == null);
    assertThat(report.state()).isEqualTo(SqlState.CONNECTION_FAILURE);
    assertThat(report.detail()).contains(why);
    dialer.endpoint.keepConnected(Map.of());
  }

  /// A member's connection must be the next thing that it sees.
  private static void assertCarriesOn(Station node) throws InterruptedException {
    try (Station member = new Station(0)) {
      member.connect(node);
      assertThat(member.endpoint.call(node.id, new Station.Echo(new byte[3]))).hasSize(3);
    }
  }
}
