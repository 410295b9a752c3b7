package io.sluice.engine.catalog;

/// A durable version whose segments stay until this is closed.
public final class Pin implements AutoCloseable {
  private final Published owner;
  private final long reader;
  private final Version version;

  Pin(Published owner, long reader, Version version) {
    this.owner = owner;
    this.reader = reader;
    this.version = version;
  }

  public Version version() {
    return version;
  }

  @Override
  public void close() {
    owner.release(this);
  }

  long reader() {
    return reader;
  }
}
