package io.dpsub.it.server;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A loopback port that passes bytes to and from a server, perhaps late, or silently drops them. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile boolean silent;
  private volatile long latencyNanos;

  private volatile @Nullable Hold hold;

  /** What a client sends with this text in it goes no further until it is released. */
  public record Hold(
      String text, CompletableFuture<Void> reached, CompletableFuture<Void> released) {}

  public Relay(String host, int port) throws IOException {
    SocketTask.start(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            Socket server = new Socket(host, port);
            sockets.addAll(List.of(client, server));
            SocketTask.start(() -> copy(client, server, true));
            SocketTask.start(() -> copy(server, client, false));
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String address() {
    return "127.0.0.1:" + port();
  }

  /** Holds back what clients send, and so adds this much to each round trip. */
  public void setLatency(Duration latency) {
    latencyNanos = latency.toNanos();
  }

  public void setSilent(boolean silent) {
    this.silent = silent;
  }

  /** Needs connections without TLS. */
  public Hold hold(String text) {
    Hold next = new Hold(text, new CompletableFuture<>(), new CompletableFuture<>());
    hold = next;
    return next;
  }

  private void copy(Socket from, Socket to, boolean delayed) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      byte[] buffer = new byte[8192];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        Hold held = delayed ? hold : null;
        if (held != null
            && new String(buffer, 0, count, StandardCharsets.ISO_8859_1).contains(held.text())) {
          held.reached().complete(null);
          held.released().join();
        }
        LockSupport.parkNanos(delayed ? latencyNanos : 0);
        to.getOutputStream().write(buffer, 0, silent ? 0 : count);
      }
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    Optional.ofNullable(hold).ifPresent(held -> held.released().complete(null));
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
