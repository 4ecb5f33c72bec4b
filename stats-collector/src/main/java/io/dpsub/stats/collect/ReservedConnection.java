package io.dpsub.stats.collect;

import io.dpsub.stats.ConnectionSource;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.postgresql.core.BaseConnection;

/** One of the pool's two connections, set aside for long work. The other goes on serving jobs. */
public final class ReservedConnection {
  private final ConnectionSupply.Taken taken;
  private final ConnectionSource source;
  private final CompletableFuture<Unavailable> recall;
  private final Consumer<Boolean> released;

  ReservedConnection(
      ConnectionSupply.Taken taken,
      ConnectionSource source,
      CompletableFuture<Unavailable> recall,
      Consumer<Boolean> released) {
    this.taken = taken;
    this.source = source;
    this.recall = recall;
    this.released = released;
  }

  /** In autocommit mode, and to be left so, or closed. */
  public BaseConnection connection() {
    return taken.connection();
  }

  /** Tells the holder, once, that the connection is wanted back. The listener must not block. */
  @SuppressWarnings("FutureReturnValueIgnored") // There is no result.
  public void onRecall(Consumer<Unavailable> listener) {
    recall.thenAccept(listener);
  }

  /** Whether the application has waited this long for the pool that the connection is from. */
  public boolean isWanted(Duration patience) {
    return source.isWanted(patience);
  }

  /**
   * Gives the connection back, once.
   *
   * @param closeBoth whether the pool is to close its connections, rather than keep them a while
   */
  public void release(boolean closeBoth) {
    taken.close();
    released.accept(closeBoth);
  }
}
