package io.dpsub.stats.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.dpsub.stats.DatabaseIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDirectoryTest {
  @Test
  void writesForTheOwnerAlone(@TempDir Path root) throws IOException {
    StateDirectory.write(root.resolve("a/b/file"), "text");
    assertThat(root.resolve("a/b/file")).hasContent("text");
    assertThat(permissions(root.resolve("a/b/file"))).isEqualTo("rw-------");
    assertThat(permissions(root.resolve("a"))).isEqualTo("rwx------");
  }

  @Test
  void aFullDiskLeavesTheOldFileAndNothingElse(@TempDir Path root) throws IOException {
    Path file = root.resolve("file");
    StateDirectory.write(file, "old");
    StateDirectory.Content tooLarge =
        out -> {
          out.write(new byte[100_000]);
          throw new IOException("No space left on device");
        };
    assertThatIOException().isThrownBy(() -> StateDirectory.write(file, tooLarge));
    assertThat(file).hasContent("old");
    assertThat(root.toFile().list()).containsExactly("file");
  }

  @Test
  void removesTheDraftsOfKilledProcessesAndNothingElse(@TempDir Path root) throws IOException {
    Path plans = Files.createDirectory(root.resolve("plans"));
    aged(Files.createFile(root.resolve(".123.tmp")));
    aged(Files.createFile(root.resolve("notes.tmp")));
    aged(Files.createFile(plans.resolve(".456.tmp")));
    Files.setLastModifiedTime(
        Files.createFile(root.resolve(".789.tmp")), FileTime.from(Instant.now().plusSeconds(600)));

    StateDirectory.write(root.resolve("file"), "text");
    assertThat(root.toFile().list()).containsOnly("file", "plans", "notes.tmp", ".789.tmp");
    StateDirectory.removeAbandonedDrafts(root);
    assertThat(plans).isEmptyDirectory();
  }

  @Test
  void aSlowWriterKeepsItsDraft(@TempDir Path root) throws IOException {
    StateDirectory.write(
        root.resolve("file"),
        out -> {
          out.write('a');
          out.close();
          aged(root.resolve(root.toFile().list()[0]));
          StateDirectory.removeAbandonedDrafts(root);
        });
    assertThat(root.resolve("file")).hasContent("a");
  }

  private static void aged(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(600)));
  }

  @Test
  void eachIdentityHasItsOwnFolderInside(@TempDir Path root) {
    assertThat(Stream.of("a/b", "a_b", "A_B", "../..", "雪".repeat(300)))
        .map(name -> StateDirectory.folder(root, new DatabaseIdentity("h:1", name, "ann")))
        .allMatch(folder -> root.equals(folder.normalize().getParent()))
        .map(folder -> folder.toString().toLowerCase(Locale.ROOT))
        .doesNotHaveDuplicates();
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
