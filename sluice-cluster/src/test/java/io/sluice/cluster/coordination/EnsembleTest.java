package io.sluice.cluster.coordination;

import static io.sluice.cluster.coordination.Commits.commit;
import static io.sluice.cluster.coordination.Commits.found;
import static io.sluice.cluster.coordination.TestService.ADDRESS;
import static io.sluice.cluster.coordination.TestService.PATIENCE;
import static io.sluice.cluster.coordination.TestService.SECRET;
import static io.sluice.cluster.coordination.TestService.assertFails;
import static io.sluice.cluster.coordination.TestService.await;
import static io.sluice.cluster.coordination.TestService.loopback;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.engine.directory.Contents;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/// The service itself: whom it lets in, and what it survives.
class EnsembleTest {
  private static final ClusterSecret WRONG = ClusterSecret.of(ClusterSecret.generate());
  private final TestService service = new TestService();
  @TempDir Path directory;

  @AfterEach
  void close() {
    service.close();
  }

  @Test
  void itsOwnEnsembleAdmitsOnlyThoseWithTheSecret() throws Exception {
    assertFails("28000", () -> Coordination.connect(service.ensemble, WRONG, PATIENCE));
    assertNeedsCertificate(service.ensemble.addresses().getFirst());
    commit(service.process().awaitTerm(ADDRESS), 1, 10);
  }

  @Test
  void inAnExistingEnsembleEveryNodeIsGuarded() throws Exception {
    NIOServerCnxnFactory server = new NIOServerCnxnFactory();
    server.configure(loopback(0), 0);
    server.startup(new ZooKeeperServer(directory.toFile(), directory.toFile(), 500));
    String hosts = "127.0.0.1:" + server.getLocalPort();
    ZooKeeper stranger = new ZooKeeper(hosts, 6000, _ -> {});
    try (Coordination owner = service.connect(Ensemble.existing(hosts + "/sales"))) {
      owner.create(Contents.initial(2), 1);
      owner.join(directory.resolve("node"), ADDRESS, () -> {});
      commit(owner.awaitTerm(ADDRESS), 1, 10);
      await(() -> owner.view().assignment().equals(List.of(List.of(0), List.of(0))));
      Deque<String> paths = new ArrayDeque<>(List.of(""));
      int count = 0;
      for (String path; (path = paths.poll()) != null; count++) {
        String parent = path;
        String full = "/sales" + path;
        owner
            .session()
            .handle()
            .getChildren(path.isEmpty() ? "/" : path, false)
            .forEach(child -> paths.add(parent + "/" + child));
        assertThatThrownBy(() -> stranger.getData(full, false, null))
            .isInstanceOf(KeeperException.NoAuthException.class);
        assertThatThrownBy(() -> stranger.setData(full, Znodes.NOTHING, -1))
            .isInstanceOf(KeeperException.NoAuthException.class);
      }
      assertThat(count).isGreaterThan(15);
      assertFails(
          "28000",
          () -> Coordination.connect(Ensemble.existing(hosts + "/sales"), WRONG, PATIENCE));
      stranger.create("/open", Znodes.NOTHING, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
      assertFails("28000", () -> service.connect(Ensemble.existing(hosts + "/open")));
      assertFails("22023", () -> service.connect(Ensemble.existing(hosts + "/no/parent")));
      assertFails("22023", () -> Ensemble.existing("127.0.0.1:port"));
    } finally {
      stranger.close();
      server.shutdown();
    }
  }

  @Test
  void aMemberKeepsItsCatalogAndItsRole() {
    assertFails(
        "58030", () -> EnsembleMember.start(directory, service.ensemble.addresses(), 0, SECRET));
    for (int id = 1; id <= 2; id++) {
      try (EnsembleMember member =
              EnsembleMember.start(directory, List.of(loopback(0)), 0, SECRET);
          Coordination process = service.connect(member.ensemble())) {
        assertThat(process.create(Contents.initial(2), 1)).isEqualTo(id == 1);
        Term term = process.awaitTerm(ADDRESS);
        commit(term, id, 10);
        assertThat(found(term)).hasSize(id);
      }
    }
    assertFails(
        "F0000",
        () -> EnsembleMember.start(directory, Collections.nCopies(3, loopback(0)), 0, SECRET));
  }

  @Test
  @EnabledIfSystemProperty(named = "sluice.coordination", matches = "all")
  void threeMembersOutliveEachOfThem() throws Exception {
    int port = freePorts(9);
    List<InetSocketAddress> addresses =
        List.of(loopback(port), loopback(port + 3), loopback(port + 6));
    IntFunction<EnsembleMember> start =
        index -> EnsembleMember.start(directory.resolve("m" + index), addresses, index, SECRET);
    List<EnsembleMember> members = new ArrayList<>(IntStream.range(0, 3).mapToObj(start).toList());
    try (Coordination process = service.connect(Ensemble.own(addresses))) {
      process.create(Contents.initial(2), 1);
      Term term = process.awaitTerm(ADDRESS);
      assertNeedsCertificate(loopback(port + 2));
      for (int index = 0; index < 3; index++) {
        members.get(index).close();
        commit(term, index + 1, 600_000);
        members.set(index, start.apply(index));
        service.connect(Ensemble.own(List.of(addresses.get(index)))).close();
      }
      assertThat(found(process.awaitTerm(ADDRESS))).containsExactly(1, 2, 3);
    } finally {
      members.forEach(EnsembleMember::close);
    }
  }

  /// A client that accepts the server, but has nothing to show itself.
  private static void assertNeedsCertificate(InetSocketAddress server) throws Exception {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(SECRET.keyStore("zookeeper", new char[0]));
    SSLContext context = SSLContext.getInstance("TLSv1.3");
    context.init(null, trust.getTrustManagers(), null);
    try (var socket =
        context.getSocketFactory().createSocket(server.getAddress(), server.getPort())) {
      socket.setSoTimeout(10_000);
      assertThatThrownBy(() -> socket.getInputStream().read())
          .hasMessageMatching(".*(certificate_required|Broken pipe|Connection reset).*");
    }
  }

  /// Below those that the system hands out.
  static int freePorts(int count) {
    return IntStream.range(21_000, 30_000)
        .filter(first -> IntStream.range(first, first + count).allMatch(EnsembleTest::isFree))
        .findFirst()
        .orElseThrow();
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(loopback(port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
