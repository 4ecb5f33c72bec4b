package io.dpsub.stats.collect;

import io.dpsub.stats.sample.SampleFile;
import io.dpsub.stats.sample.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One database's samples, read from their file when first wanted and again when it is replaced. */
final class StoredSamples {
  /** Reading takes twice the file's size, and must not be what exhausts the application's heap. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private final Map<Path, Loaded> byFile = new ConcurrentHashMap<>();
  private final SampleMemory memory;
  private final Runnable onChange;

  /**
   * @param stamp null if there was no file
   * @param bytes what the file's samples take, also if there was no room for them
   * @param share null if there was no room, or nothing to keep
   */
  private record Loaded(@Nullable Stamp stamp, long bytes, SampleMemory.@Nullable Share share) {}

  private record Stamp(Instant modified, long size) {}

  StoredSamples(SampleMemory memory, Runnable onChange) {
    this.memory = memory;
    this.onChange = onChange;
  }

  Samples get(Path file) {
    Loaded loaded =
        byFile.compute(file, (key, old) -> old == null || canNowLoad(old) ? load(file) : old);
    SampleMemory.Share share = loaded.share();
    return share == null ? Samples.NONE : share.use();
  }

  void dropIfReplaced() {
    byFile.forEach(
        (file, loaded) -> {
          if (!Objects.equals(stamp(file), loaded.stamp()) && drop(file, loaded)) {
            onChange.run();
          }
        });
  }

  void clear() {
    byFile.forEach(this::drop);
  }

  private boolean drop(Path file, Loaded loaded) {
    if (loaded.share() != null) {
      loaded.share().release();
    }
    return byFile.remove(file, loaded);
  }

  private boolean canNowLoad(Loaded loaded) {
    boolean held = loaded.share() != null && loaded.share().isHeld();
    return !held && loaded.bytes() > 0 && memory.makeRoom(loaded.bytes());
  }

  private Loaded load(Path file) {
    Stamp stamp = stamp(file);
    try {
      if (stamp != null) {
        if (stamp.size() > MAX_BYTES) {
          throw new IOException("they would take over a quarter of the heap");
        }
        Samples samples = SampleFile.decode(Files.readAllBytes(file));
        return new Loaded(stamp, samples.bytes(), memory.keep(samples));
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(StoredSamples.class).debug("Ignoring the samples: {}", e.toString());
    }
    return new Loaded(stamp, 0, null);
  }

  private static @Nullable Stamp stamp(Path file) {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return found.isRegularFile()
          ? new Stamp(found.lastModifiedTime().toInstant(), found.size())
          : null;
    } catch (IOException missing) {
      return null;
    }
  }
}
