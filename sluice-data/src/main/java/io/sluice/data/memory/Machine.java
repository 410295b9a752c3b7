package io.sluice.data.memory;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/// What the JVM and its container have room for.
public final class Machine {
  /// Too little to matter to any container, and not worth loading the JVM's management classes.
  private static final long TRIFLING_BYTES = 32 << 20;

  private Machine() {}

  /// What all databases together may take of the heap. The other half is the host's, and the
  /// collector's, which may need twice an array's size for it.
  public static long heapShareBytes() {
    return Runtime.getRuntime().maxMemory() / 2 >> 20 << 20;
  }

  /// Whether so much native memory fits beside a heap that has grown to its greatest size.
  static boolean hasNativeRoom(long bytes) {
    return bytes <= TRIFLING_BYTES || bytes <= Physical.SPARE_BYTES / 4 * 3;
  }

  private static final class Physical {
    /// In a container, the total is the container's limit.
    static final long SPARE_BYTES =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
            - Runtime.getRuntime().maxMemory();
  }
}
