package io.dpsub.stats.collect;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.stats.sample.SampleFile;
import io.dpsub.stats.sample.Samples;
import io.dpsub.stats.sample.SomeSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredSamplesTest {
  private static final int ROWS = 10_000;
  private static final Samples SAMPLES = SomeSamples.of(ROWS);

  private final AtomicLong clock = new AtomicLong();
  private Path file;

  @BeforeEach
  void store(@TempDir Path folder) throws IOException {
    file = Files.write(folder.resolve("samples.bin"), SampleFile.encode(SAMPLES));
  }

  @Test
  void aDatabaseWaitsForRoomUntilAnotherIsIdleOrGone() {
    SampleMemory memory = new SampleMemory(2 * SAMPLES.bytes(), clock::get);
    StoredSamples busy = new StoredSamples(memory, () -> {});
    StoredSamples idle = new StoredSamples(memory, () -> {});
    StoredSamples late = new StoredSamples(memory, () -> {});
    assertThat(rows(busy)).isEqualTo(ROWS);
    assertThat(rows(idle)).isEqualTo(ROWS);
    assertThat(rows(late)).isZero();

    clock.addAndGet(SampleMemory.IDLE.toNanos() + 1);
    Samples kept = busy.get(file);
    assertThat(rows(late)).isEqualTo(ROWS);
    assertThat(rows(idle)).isZero();
    assertThat(busy.get(file)).isSameAs(kept);

    late.clear();
    assertThat(rows(idle)).isEqualTo(ROWS);
  }

  @Test
  void oneDatabaseAloneGetsTheBudgetThatItWasSampledWith() {
    assertThat(rows(new StoredSamples(new SampleMemory(1, clock::get), () -> {}))).isEqualTo(ROWS);
  }

  private long rows(StoredSamples database) {
    return database.get(file).rowCount();
  }
}
