package io.dpsub.it.clients;

import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** Names the driver in a JVM that is new to it, and reports what that changes. */
final class NamingProgram {
  private NamingProgram() {}

  public static void main(String[] arguments) throws Exception {
    String url = arguments[0];
    System.out.println("registered before it is named: " + registered().isPresent());
    Class.forName(Shop.NAMED_DRIVER);
    System.out.println("registered after it is named: " + registered().isPresent());

    // DriverManager now gets as far as our driver, as it does after a failed login.
    org.postgresql.Driver.deregister();
    try {
      DriverManager.getDriver(url);
    } catch (SQLException e) {
      System.out.println("without pgjdbc: " + e.getMessage());
    }
    try {
      DriverManager.getConnection(url).close();
    } catch (SQLException e) {
      System.out.println("without pgjdbc: " + e.getSQLState());
    }

    // A rewrite needs our own connections, which therefore cannot have come from DriverManager.
    Driver driver = registered().orElseThrow();
    try (Connection connection = driver.connect(url, null)) {
      Shop.queryLines(connection);
    }
    System.out.println("MBeans while it runs: " + beans());
    DriverManager.deregisterDriver(driver);
    System.out.println("MBeans after deregistering: " + beans());
  }

  private static Optional<Driver> registered() {
    return DriverManager.drivers()
        .filter(driver -> driver.getClass().getName().equals(Shop.NAMED_DRIVER))
        .findFirst();
  }

  private static int beans() throws MalformedObjectNameException {
    return ManagementFactory.getPlatformMBeanServer()
        .queryNames(new ObjectName("io.dpsub:*"), null)
        .size();
  }
}
