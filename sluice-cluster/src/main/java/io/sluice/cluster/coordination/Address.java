package io.sluice.cluster.coordination;

import io.sluice.engine.directory.Decoder;
import io.sluice.engine.directory.Encoder;

/// Where other processes reach a process.
public record Address(String host, int port, long pid) {
  static Address read(Decoder in) {
    return new Address(in.text(), in.integer(), in.number());
  }

  Encoder write(Encoder out) {
    return out.text(host).number(port).number(pid);
  }
}
