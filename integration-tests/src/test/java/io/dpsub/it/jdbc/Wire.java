package io.dpsub.it.jdbc;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sockets for pgjdbc that count each thread's round trips, and that can make the server announce
 * one more parameter at login, as another product would.
 */
public final class Wire extends SocketFactory {
  private static final ThreadLocal<int[]> ROUND_TRIPS = ThreadLocal.withInitial(() -> new int[1]);

  private static final ThreadLocal<Runnable> ON_CONNECT = ThreadLocal.withInitial(() -> () -> {});

  private final @Nullable String announcement;

  /** Takes pgjdbc's socketFactoryArg: a name, a colon and a value, or null. */
  public Wire(@Nullable String announcement) {
    this.announcement = announcement;
  }

  /** URL parameters that put a connection on this wire. */
  public static String[] with(String... more) {
    return Stream.concat(
            Stream.of("socketFactory=" + Wire.class.getName(), "sslmode=disable"), Stream.of(more))
        .toArray(String[]::new);
  }

  /** How often this thread has waited for an answer so far. */
  public static int roundTrips() {
    return ROUND_TRIPS.get()[0];
  }

  /** Makes a call, and runs an action before each socket that this thread opens in it. */
  public static <T> T beforeEachSocket(Runnable action, Callable<T> call) throws Exception {
    ON_CONNECT.set(action);
    try {
      return call.call();
    } finally {
      ON_CONNECT.remove();
    }
  }

  @Override
  public Socket createSocket() {
    ON_CONNECT.get().run();
    return new Socket() {
      private boolean sent;

      @Override
      public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            sent = true;
            out.write(bytes, offset, length);
          }
        };
      }

      @Override
      public InputStream getInputStream() throws IOException {
        DataInputStream server = new DataInputStream(super.getInputStream());
        return new InputStream() {
          private InputStream pending = InputStream.nullInputStream();
          private boolean loggedIn;

          @Override
          public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
          }

          @Override
          public int read(byte[] target, int offset, int length) throws IOException {
            ROUND_TRIPS.get()[0] += sent ? 1 : 0;
            sent = false;
            if (!loggedIn && pending.available() == 0) {
              int type = server.readByte();
              byte[] message = message(type, server.readNBytes(server.readInt() - 4));
              loggedIn = type == 'Z';
              pending = new ByteArrayInputStream(loggedIn ? announcedBefore(message) : message);
            }
            return (pending.available() > 0 ? pending : server).read(target, offset, length);
          }
        };
      }
    };
  }

  private byte[] announcedBefore(byte[] ready) {
    if (announcement == null) {
      return ready;
    }
    byte[] status =
        message('S', (announcement.replace(':', '\0') + '\0').getBytes(StandardCharsets.UTF_8));
    return ByteBuffer.allocate(status.length + ready.length).put(status).put(ready).array();
  }

  private static byte[] message(int type, byte[] body) {
    return ByteBuffer.allocate(5 + body.length)
        .put((byte) type)
        .putInt(4 + body.length)
        .put(body)
        .array();
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException("pgjdbc connects a socket itself");
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    return createSocket("", port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort) {
    return createSocket("", port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort) {
    return createSocket("", port);
  }
}
