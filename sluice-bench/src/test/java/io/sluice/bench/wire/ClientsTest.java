package io.sluice.bench.wire;

import io.sluice.server.wire.Limits;
import org.junit.jupiter.api.AfterAll;

class ClientsTest extends ClientsContract {
  private Served served;

  @Override
  protected Endpoint start() {
    served = new Served(2, Limits.DEFAULT, null);
    return new Endpoint(served.server.port(), Served.PASSWORD);
  }

  @AfterAll
  void stop() {
    if (served != null) {
      served.close();
    }
  }
}
