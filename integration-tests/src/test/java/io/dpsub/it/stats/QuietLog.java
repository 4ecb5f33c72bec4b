package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test during which anything is logged or thrown to standard error. */
final class QuietLog implements BeforeEachCallback, AfterEachCallback {
  private final ByteArrayOutputStream logged = new ByteArrayOutputStream();
  private PrintStream original = System.err;

  @Override
  public void beforeEach(ExtensionContext context) {
    // What earlier tests left at work may warn of a login that has been dropped.
    Advisor.shutDownAll();
    logged.reset();
    original = System.err;
    System.setErr(new PrintStream(logged, true, StandardCharsets.UTF_8));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    System.setErr(original);
    assertThat(logged.toString(StandardCharsets.UTF_8)).isEmpty();
  }
}
