package io.dpsub.jdbc.capture;

import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.store.StateDirectory;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Appends a few different executions of each statement to a workload file. */
public final class WorkloadRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(WorkloadRecorder.class);
  private static final Map<Path, WorkloadRecorder> BY_FILE = new ConcurrentHashMap<>();
  private static final int SAMPLES_PER_SHAPE = 10;
  private static final int MAX_SHAPES = 10_000;
  private static final int MAX_LINE_LENGTH = 1 << 20;

  private final Path file;

  /** By fingerprint, hashes of the lines written. */
  private final Map<String, Set<Integer>> samples = new ConcurrentHashMap<>();

  private boolean checked;
  private volatile boolean stopped;

  WorkloadRecorder(Path file) {
    this.file = file;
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
    Set<Integer> written =
        samples.computeIfAbsent(
            Fingerprint.of(text).digest(), shape -> ConcurrentHashMap.newKeySet());
    if (samples.size() > MAX_SHAPES) {
      return stop("it has " + MAX_SHAPES + " different statements");
    }
    if (written.size() >= SAMPLES_PER_SHAPE) {
      return false;
    }
    return Workload.line(
            new CapturedQuery(text.body(), text.prepared(), values, session.searchPath()))
        .filter(line -> line.length() <= MAX_LINE_LENGTH && written.add(line.hashCode()))
        .map(this::append)
        .orElse(false);
  }

  private synchronized boolean append(String line) {
    byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
    try {
      if (!Files.exists(file) || (Files.isRegularFile(file) && Files.size(file) == 0)) {
        StateDirectory.write(file, Workload.header());
      } else if (!checked) {
        try (BufferedReader reader = Files.newBufferedReader(file)) {
          Workload.checkHeader(file, reader.readLine());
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
