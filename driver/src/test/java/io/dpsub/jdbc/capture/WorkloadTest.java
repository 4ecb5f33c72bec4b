package io.dpsub.jdbc.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.SessionContext;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkloadTest {
  private static final StatementText TEXT =
      StatementText.of("/* trace */ SELECT ? FROM a, b, c", true, true);
  private static final SessionContext SESSION = new SessionContext("tenant", null);

  private Path file;

  @BeforeEach
  void name(@TempDir Path folder) {
    file = folder.resolve("new/workload.jsonl");
  }

  @Test
  void valuesComeBackAndTheFileIsPrivate() throws IOException {
    List<Object> values =
        Arrays.asList(
            null,
            1,
            2L,
            (short) 3,
            1.5f,
            Double.NaN,
            new BigDecimal("1.50"),
            true,
            "two\nlines",
            new UUID(1, 2),
            LocalDate.of(2024, 2, 29),
            OffsetDateTime.parse("2024-02-29T10:00+02:00"),
            Timestamp.valueOf("2024-02-29 10:00:00.5"));
    assertThat(new WorkloadRecorder(file).record(TEXT, values, SESSION)).isTrue();
    assertThat(Workload.read(file))
        .containsExactly(new CapturedQuery("SELECT ? FROM a, b, c", true, values, "tenant", 1));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void keepsTenDifferentRunsOfAStatementAndNoneWithAStream() throws IOException {
    WorkloadRecorder recorder = new WorkloadRecorder(file);
    assertThat(recorder.record(TEXT, List.of(InputStream.nullInputStream()), SESSION)).isFalse();
    for (int i = 0; i < 100; i++) {
      recorder.record(TEXT, List.of(i / 2), SESSION);
    }
    new WorkloadRecorder(file).record(TEXT, List.of(0), SESSION);
    assertThat(Workload.read(file)).hasSize(10);
  }

  @Test
  void countsRunsToWithinAnEighthInFewLines() throws IOException {
    WorkloadRecorder recorder = new WorkloadRecorder(file);
    for (int i = 0; i < 10_000; i++) {
      recorder.record(TEXT, List.of(i), SESSION);
    }

    assertThat(Workload.read(file).stream().mapToDouble(CapturedQuery::calls).sum())
        .isBetween(8_750.0, 10_000.0);
    assertThat(Files.readAllLines(file)).hasSizeLessThan(100);
  }

  @Test
  void aFileOfVersionOneOpensAndStaysOneThatOlderDriversCanContinue() throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        """
        {"format":"dpsub-workload","version":1}
        {"sql":"SELECT ? FROM t","prepared":true,"parameters":[{"type":"int4","text":"7"}],"searchPath":"app"}
        """);
    CapturedQuery old = new CapturedQuery("SELECT ? FROM t", true, List.of(7), "app", 0);
    assertThat(Workload.read(file)).containsExactly(old);

    new WorkloadRecorder(file).record(TEXT, List.of(1), SESSION);

    assertThat(Workload.read(file)).hasSize(2).startsWith(old);
    assertThat(Files.readAllLines(file)).hasSize(3).first().asString().endsWith("\"version\":1}");
  }

  @Test
  void aFileThatWasMovedAwayGetsItsStatementsAgain() throws IOException {
    WorkloadRecorder recorder = new WorkloadRecorder(file);
    recorder.record(TEXT, List.of(1), SESSION);
    Files.delete(file);
    recorder.record(TEXT, List.of(1), SESSION);
    recorder.record(TEXT, List.of(1), SESSION);

    assertThat(Workload.read(file)).singleElement().matches(query -> query.calls() == 2);
  }

  @Test
  void stopsWhenTheFileIsFull() throws IOException {
    WorkloadRecorder recorder = new WorkloadRecorder(file);
    for (int i = 0; i < 20; i++) {
      recorder.record(
          StatementText.of("SELECT ? FROM t" + i, true, true),
          List.of("x".repeat(1_000_000)),
          SESSION);
    }
    assertThat(Files.size(file)).isBetween(15_000_000L, (long) Workload.MAX_BYTES);
  }

  @Test
  void neverWritesIntoAnotherKindOfFile() throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "SELECT 1;\n");
    assertThat(new WorkloadRecorder(file).record(TEXT, List.of(1), SESSION)).isFalse();
    assertThat(file).hasContent("SELECT 1;");
    assertThatThrownBy(() -> Workload.read(file))
        .hasMessageEndingWith("is not a captured workload");
    Files.writeString(file, "{\"format\":\"dpsub-workload\",\"version\":3}\n");
    assertThatThrownBy(() -> Workload.read(file)).hasMessageContaining("version 3");
  }

  @Test
  void readsAFileThatWasSavedByAnEditorOrIsBeingWritten() throws IOException {
    new WorkloadRecorder(file).record(TEXT, List.of(1), SESSION);
    Files.writeString(
        file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n\r\n") + "{\"sql\":\"SEL");
    assertThat(Workload.read(file)).hasSize(1);
    Files.writeString(file, "\n", StandardOpenOption.APPEND);
    assertThatThrownBy(() -> Workload.read(file)).hasMessageStartingWith("Line 7 of");
  }
}
