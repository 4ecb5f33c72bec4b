package io.dpsub.stats.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The temporary files that become state files. A writer locks its draft, and the system lets go of
 * the lock when the writer dies, so a draft that can be locked was abandoned.
 */
final class Drafts {
  private static final Pattern NAME = Pattern.compile("\\.\\d+\\.tmp");

  /** Covers the moments before the lock and after it, and the short writes of release 0.1.0. */
  private static final Duration YOUNG = Duration.ofSeconds(10);

  /** Where the file system has no locks, only its age tells. */
  private static final Duration OLD = Duration.ofDays(1);

  private Drafts() {}

  static Path create(Path folder) throws IOException {
    return Files.createTempFile(
        folder, ".", ".tmp", StateDirectory.permissions(folder, "rw-------"));
  }

  /** Keeps the draft from being removed until the channel is closed. */
  static void claim(FileChannel draft) {
    try {
      draft.tryLock();
    } catch (IOException noLocks) {
      LoggerFactory.getLogger(Drafts.class).debug("Cannot lock a draft: {}", noLocks.toString());
    }
  }

  /** Removes the abandoned drafts in a folder, down to this many levels. It never fails. */
  static void removeAbandoned(Path folder, int depth) {
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (Stream<Path> files = Files.walk(folder, depth)) {
      for (Path file : files.filter(Drafts::isDraft).toList()) {
        if (isAbandoned(file)) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      LoggerFactory.getLogger(Drafts.class).debug("Cannot remove old drafts: {}", e.toString());
    }
  }

  private static boolean isDraft(Path file) {
    return NAME.matcher(String.valueOf(file.getFileName())).matches()
        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
  }

  private static boolean isAbandoned(Path draft) throws IOException {
    Duration age = Duration.between(Files.getLastModifiedTime(draft).toInstant(), Instant.now());
    if (age.compareTo(YOUNG) < 0) {
      return false;
    }
    try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException ours) {
      return false;
    } catch (IOException noLocks) {
      return age.compareTo(OLD) > 0;
    }
  }
}
