package io.sluice.files.parquet;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.files.format.FileWindow;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.transport.TEndpointTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/// Reads and writes metadata structures. The library's own stream transport is not used: it needs a
/// logging framework, and it allocates whatever a damaged length asks for.
final class Thrift {
  private Thrift() {}

  static <T extends TBase<?, ?>> T read(T structure, FileWindow window, String what) {
    try {
      Transport transport = new Transport(window, null);
      structure.read(
          new TCompactProtocol(transport) {
            @Override
            public TList readListBegin() throws TException {
              TList list = super.readListBegin();
              transport.checkReadBytesAvailable(list.size);
              return list;
            }
          });
      return structure;
    } catch (SluiceException coded) {
      throw coded;
    } catch (TException | RuntimeException | StackOverflowError failure) {
      throw Damage.of(what + " cannot be decoded").causedBy(failure);
    }
  }

  static void write(TBase<?, ?> structure, ByteBuilder out) {
    try {
      structure.write(new TCompactProtocol(new Transport(null, out)));
    } catch (TException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static final class Transport extends TEndpointTransport {
    private final @Nullable FileWindow input;
    private final @Nullable ByteBuilder output;

    Transport(@Nullable FileWindow input, @Nullable ByteBuilder output) throws TException {
      super(new TConfiguration());
      this.input = input;
      this.output = output;
    }

    @Override
    public void checkReadBytesAvailable(long count) throws TTransportException {
      if (count < 0 || count > requireNonNull(input).remaining()) {
        throw new TTransportException("a length runs past the end");
      }
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws TTransportException {
      FileWindow window = requireNonNull(input);
      if (!window.require(length)) {
        throw new TTransportException("a structure runs past the end");
      }
      System.arraycopy(window.bytes(), window.position(), bytes, offset, length);
      window.setPosition(window.position() + length);
      return length;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      requireNonNull(output).append(bytes, offset, offset + length);
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void open() {}

    @Override
    public void close() {}
  }
}
