package io.dpsub.jdbc.capture;

import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.QuickReject;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.store.StateDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Appends a few different executions of each statement to a workload file, and counts them all. */
public final class WorkloadRecorder {
  /** A write by key takes less, with its commit and its way to the server. */
  public static final Duration SLOW_WRITE = Duration.ofMillis(5);

  private static final Logger LOG = LoggerFactory.getLogger(WorkloadRecorder.class);
  private static final Map<Path, WorkloadRecorder> BY_FILE = new ConcurrentHashMap<>();
  private static final int SAMPLES_PER_SHAPE = 10;
  private static final int MAX_SHAPES = 10_000;
  private static final int MAX_LINE_LENGTH = 1 << 20;

  private final Path file;

  private final Map<String, Shape> shapes = new ConcurrentHashMap<>();

  /** What has been written of one statement. */
  private static final class Shape {
    final Set<Integer> lineHashes = ConcurrentHashMap.newKeySet();
    private long counted;
    private long pending;

    /** The runs to write now. Ever rarer lines keep the file's count within an eighth. */
    synchronized long ran() {
      long due = ++pending > counted / 8 ? pending : 0;
      counted += due;
      pending -= due;
      return due;
    }
  }

  private boolean checked;
  private volatile boolean counts;
  private volatile boolean stopped;

  WorkloadRecorder(Path file) {
    this.file = file;
  }

  /** Whether a text starts as an UPDATE or DELETE does. */
  public static boolean isWrite(String sql) {
    return QuickReject.startsWith(sql, "update") || QuickReject.startsWith(sql, "delete");
  }

  /** The one recorder of this file in this JVM. */
  public static WorkloadRecorder of(Path file) {
    return BY_FILE.computeIfAbsent(file, WorkloadRecorder::new);
  }

  /** Returns whether the execution was written. Trouble with the file ends the capture. */
  public boolean record(StatementText text, List<@Nullable Object> values, SessionContext session) {
    if (stopped) {
      return false;
    }
    String digest = Fingerprint.of(text).digest();
    Shape shape = shapes.computeIfAbsent(digest, first -> new Shape());
    if (shapes.size() > MAX_SHAPES) {
      return stop("it has " + MAX_SHAPES + " different statements");
    }
    boolean written =
        shape.lineHashes.size() < SAMPLES_PER_SHAPE
            && Workload.line(
                    digest,
                    new CapturedQuery(
                        text.body(), text.prepared(), values, session.searchPath(), 0))
                .filter(
                    line ->
                        line.length() <= MAX_LINE_LENGTH && shape.lineHashes.add(line.hashCode()))
                .map(this::append)
                .orElse(false);
    long due = stopped || !counts || shape.lineHashes.isEmpty() ? 0 : shape.ran();
    if (due > 0) {
      append(Workload.count(digest, due));
    }
    return written;
  }

  private synchronized boolean append(String line) {
    byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
    try {
      if (!Files.exists(file) || (Files.isRegularFile(file) && Files.size(file) == 0)) {
        StateDirectory.write(file, Workload.header());
        if (checked) {
          // Somebody took the file away, and with it the statements that the counts refer to.
          shapes.clear();
        }
        counts = true;
      } else if (!checked) {
        counts = Workload.takesCounts(file);
        if (!counts) {
          LOG.info("Calls are not counted in {}, which has format 1; a new file would", file);
        }
      }
      checked = true;
      if (Files.size(file) + bytes.length > Workload.MAX_BYTES) {
        return stop("it is full");
      }
      // In one write, so that lines from several processes do not mix.
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.APPEND)) {
        channel.write(ByteBuffer.wrap(bytes));
      }
      return true;
    } catch (IOException e) {
      return stop(e.toString());
    }
  }

  private boolean stop(String why) {
    stopped = true;
    LOG.warn("No more is captured to {}: {}", file, why);
    return false;
  }
}
