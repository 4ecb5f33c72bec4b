package io.dpsub.it.stats;

import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/**
 * Deploys {@link WebApplication} in a class loader of its own, as a servlet container does, and
 * exits with 0 once that loader has been collected. The container has pgjdbc.
 */
public final class Container {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Where the driver's jar is. */
  enum Place {
    /** In the container, where another application goes on using it. Nobody deregisters it. */
    CONTAINER,
    APPLICATION
  }

  private Container() {}

  /** Takes the place, a pgjdbc URL, the state directory, and whether the application wraps. */
  public static void main(String[] arguments) throws Exception {
    Place place = Place.valueOf(arguments[0]);
    String url = arguments[1];
    // Asking for the drivers would load the application's copy of any that is known here.
    for (Driver driver : DriverManager.drivers().toList()) {
      if (isDrivers(driver.getClass().getName())) {
        DriverManager.deregisterDriver(driver);
      }
    }
    // pgjdbc's own threads would keep the loader of whoever connects first.
    try (Connection first = new org.postgresql.Driver().connect(url, new Properties());
        Statement timed = first.createStatement()) {
      timed.setQueryTimeout(60);
      timed.execute("SELECT 1");
      ClassLoader parent = Container.class.getClassLoader();
      ClassLoader shared =
          place == Place.CONTAINER ? new OwnCopies(parent, Container::isDrivers) : parent;
      AutoCloseable application = deploy(shared, place, arguments);
      Callable<?> neighbour = place == Place.CONTAINER ? neighbour(shared, arguments) : () -> true;
      neighbour.call();
      WeakReference<ClassLoader> loader =
          new WeakReference<>(application.getClass().getClassLoader());
      application.close();
      application = null;
      Instant deadline = Instant.now().plus(PATIENCE);
      while (loader.get() != null && Instant.now().isBefore(deadline)) {
        neighbour.call();
        System.gc();
        Thread.sleep(100);
      }
      System.out.println("The loader is " + (loader.get() == null ? "gone" : "still there"));
      System.exit(loader.get() == null ? 0 : 1);
    }
  }

  /** Starts the application, which is the first to use the driver, and serves one request. */
  private static AutoCloseable deploy(ClassLoader parent, Place place, String[] arguments)
      throws Exception {
    String own = WebApplication.class.getName();
    ClassLoader loader =
        new OwnCopies(
            parent,
            name -> name.startsWith(own) || (place == Place.APPLICATION && isDrivers(name)));
    Object application =
        loader
            .loadClass(own)
            .getConstructor(String.class, String.class, boolean.class)
            .newInstance(arguments[1], arguments[2], Boolean.valueOf(arguments[3]));
    FutureTask<?> request = new FutureTask<>((Callable<?>) application);
    Thread thread = new Thread(request);
    thread.setContextClassLoader(loader);
    thread.start();
    if (!Boolean.TRUE.equals(request.get())) {
      throw new IllegalStateException("The application did not get through");
    }
    thread.join();
    return (AutoCloseable) application;
  }

  /** Another application, whose connection stays open and keeps the driver's threads busy. */
  private static Callable<?> neighbour(ClassLoader loader, String[] arguments) throws Exception {
    Driver driver =
        (Driver) loader.loadClass("io.dpsub.jdbc.DpsubDriver").getConstructor().newInstance();
    Properties options = new Properties();
    options.setProperty("dpsub.stateDir", arguments[2]);
    Connection connection = driver.connect(arguments[1].replace("jdbc:", "jdbc:dpsub:"), options);
    return () -> {
      try (Statement statement = connection.createStatement()) {
        String sql =
            WebApplication.JOIN
                .replace("?", "2")
                .replace("count(*)", "count(*) AS n" + System.nanoTime());
        statement.execute(sql);
        return statement.execute("EXPLAIN DPSUB " + sql);
      }
    };
  }

  private static boolean isDrivers(String name) {
    return name.matches(
        "(io\\.dpsub\\.(?!it\\.)|com\\.zaxxer\\.|com\\.github\\.benmanes\\.|com\\.google\\.).*");
  }

  /** Defines some classes itself, instead of asking its parent. */
  private static final class OwnCopies extends URLClassLoader {
    private final Predicate<String> own;

    OwnCopies(ClassLoader parent, Predicate<String> own) throws IOException {
      super(classPath(), parent);
      this.own = own;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (!own.test(name)) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }

    private static URL[] classPath() throws IOException {
      List<URL> urls = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        urls.add(Path.of(entry).toUri().toURL());
      }
      return urls.toArray(URL[]::new);
    }
  }
}
