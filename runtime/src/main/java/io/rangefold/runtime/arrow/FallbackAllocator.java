package io.rangefold.runtime.arrow;

import org.apache.arrow.memory.AllocationManager;

/**
 * Gives Arrow an allocator in the self-contained jar, where the application has none.
 *
 * <p>Arrow looks for a class of a known name in each allocator's package, and takes the first that
 * it finds. That jar has this class under the name that is tried last, which is Netty's. It may so
 * hide Netty's own class, and therefore chooses Netty if it is there.
 */
public final class FallbackAllocator {
  /** Arrow reads this by reflection. */
  public static final AllocationManager.Factory FACTORY = choose();

  private static final String NETTY = "org.apache.arrow.memory.netty.NettyAllocationManager";
  private static final String UNSAFE = "org.apache.arrow.memory.unsafe.UnsafeAllocationManager";

  private FallbackAllocator() {}

  private static AllocationManager.Factory choose() {
    boolean hasNetty =
        FallbackAllocator.class.getResource("/" + NETTY.replace('.', '/') + ".class") != null;
    try {
      return (AllocationManager.Factory)
          Class.forName(hasNetty ? NETTY : UNSAFE).getField("FACTORY").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Arrow's allocator cannot be loaded", e);
    }
  }
}
