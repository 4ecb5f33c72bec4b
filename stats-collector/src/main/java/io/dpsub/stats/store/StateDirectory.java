package io.dpsub.stats.store;

import io.dpsub.stats.DatabaseIdentity;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;

/** Where the driver and the command keep their files, and how they write them. */
public final class StateDirectory {
  private static final int MAX_LABEL_LENGTH = 60;

  private StateDirectory() {}

  /** Writes a file's bytes. It may close the stream. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** {@code $XDG_STATE_HOME/dpsub}, or else {@code ~/.local/state/dpsub}. */
  public static Path defaultLocation() {
    String stateHome = System.getenv("XDG_STATE_HOME");
    return stateHome == null || stateHome.isBlank()
        ? Path.of(System.getProperty("user.home"), ".local", "state", "dpsub")
        : Path.of(stateHome, "dpsub");
  }

  /** The folder for one server, database and user. It is created by the first write into it. */
  public static Path folder(Path stateDir, DatabaseIdentity identity) {
    String exact = String.join("\0", identity.server(), identity.database(), identity.user());
    String label = exact.replaceAll("[^A-Za-z0-9.]", "_");
    // The label is for people; the digest keeps apart identities whose labels are alike.
    UUID digest = UUID.nameUUIDFromBytes(exact.getBytes(StandardCharsets.UTF_8));
    return stateDir.resolve(
        label.substring(0, Math.min(label.length(), MAX_LABEL_LENGTH))
            + "-"
            + HexFormat.of().toHexDigits(digest.getMostSignificantBits()));
  }

  /** Where {@code dpsub warm --sample} leaves its samples for the driver. */
  public static Path samplesFile(Path stateDir, DatabaseIdentity identity) {
    return folder(stateDir, identity).resolve("samples.bin");
  }

  /** Creates a folder, and those missing above it, for the owner alone. */
  public static void createFolder(Path folder) throws IOException {
    Files.createDirectories(folder, permissions(folder, "rwx------"));
  }

  /** Replaces a file with UTF-8 text, as {@link #write(Path, Content)} does. */
  public static void write(Path file, String text) throws IOException {
    write(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
  }

  /**
   * Replaces a file in one step with one that only its owner can read. After a failure the old file
   * is as it was.
   */
  public static void write(Path file, Content content) throws IOException {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    createFolder(folder);
    Drafts.removeAbandoned(folder, 1);
    Path draft = Drafts.create(folder);
    try {
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        Drafts.claim(channel);
        OutputStream out =
            new BufferedOutputStream(Channels.newOutputStream(channel)) {
              /** Closing the channel would give up the claim. */
              @Override
              public void close() throws IOException {
                flush();
              }
            };
        content.writeTo(out);
        out.flush();
        channel.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Removes the temporary files that killed processes left in a database's folder and below. */
  public static void removeAbandonedDrafts(Path folder) {
    Drafts.removeAbandoned(folder, 2);
  }

  /** Attributes that give a new file a mode such as {@code rw-------}, where modes exist. */
  public static FileAttribute<?>[] permissions(Path path, String mode) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }
}
