package io.dpsub.config;

import com.zaxxer.hikari.HikariConfig;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Whether the libraries that the application brings are new enough. */
public final class Libraries {
  private static final int PGJDBC_MAJOR = 42;
  private static final int PGJDBC_MINOR = 3;

  private static final boolean SUPPORTED = check();

  private Libraries() {}

  /** If not, connections are handed out as pgjdbc made them. The first call says so in the log. */
  public static boolean areSupported() {
    return SUPPORTED;
  }

  private static boolean check() {
    List<String> needs = new ArrayList<>();
    org.postgresql.Driver pgjdbc = new org.postgresql.Driver();
    int major = pgjdbc.getMajorVersion();
    int minor = pgjdbc.getMinorVersion();
    if (major < PGJDBC_MAJOR || (major == PGJDBC_MAJOR && minor < PGJDBC_MINOR)) {
      needs.add(
          "pgjdbc %s.%s or later (found %s.%s)"
              .formatted(PGJDBC_MAJOR, PGJDBC_MINOR, major, minor));
    }
    try {
      // HikariCP does not tell its version.
      HikariConfig.class.getMethod("setKeepaliveTime", long.class);
    } catch (NoSuchMethodException | LinkageError e) {
      needs.add("HikariCP 4.0 or later");
    }
    if (!needs.isEmpty()) {
      LoggerFactory.getLogger(Libraries.class)
          .warn(
              "dpsub is off, and every statement runs as written: it needs {} on the class path",
              String.join(" and ", needs));
    }
    return needs.isEmpty();
  }
}
