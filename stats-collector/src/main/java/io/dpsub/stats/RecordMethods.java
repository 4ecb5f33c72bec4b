package io.dpsub.stats;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * JDK 17 builds a record's equals, hashCode and toString from static method handles, each of which
 * remembers the last type that it was adapted to, and so keeps that type's class loader alive.
 */
public final class RecordMethods {
  private RecordMethods() {}

  /** Makes them remember String instead. It is the last step of shutting down. */
  public static void forgetOurTypes() {
    MethodHandle component = MethodHandles.identity(String.class);
    try {
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method, MethodHandle.class, String.class, "text", component);
      }
    } catch (Throwable e) {
      LoggerFactory.getLogger(RecordMethods.class)
          .debug("The JDK may keep the driver's classes: {}", e.toString());
    }
  }
}
