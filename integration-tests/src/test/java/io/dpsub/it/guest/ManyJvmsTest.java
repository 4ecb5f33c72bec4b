package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Four JVMs want to measure in one database at once. */
class ManyJvmsTest extends GuestFixture {
  private static final int JVMS = 4;
  private static final String URL = "DPSUB_TEST_URL";
  private static final String MARK = "measured ";

  /** One JVM: measures once, and prints from when to when by the server's clock. */
  public static void main(String[] arguments) throws Exception {
    ManyJvmsTest guest = new ManyJvmsTest();
    String url = System.getenv(URL);
    ServerSession session = guest.session(url);
    System.out.println("ready");
    System.in.read();
    try (MeasuringTransaction transaction = guest.measuring(pool(url), session)) {
      System.out.println(
          MARK
              + ask(
                  transaction.connection(),
                  "SELECT extract(epoch FROM statement_timestamp()) || ' '"
                      + " || extract(epoch FROM clock_timestamp()) FROM pg_sleep(0.2)"));
    }
  }

  @Test
  @org.junit.jupiter.api.Timeout(300)
  void theyMeasureOneAtATime() throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                ManyJvmsTest.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put(URL, database(TestServer.shared()).url());
    List<Process> jvms = new ArrayList<>();
    for (int i = 0; i < JVMS; i++) {
      Process jvm = builder.start();
      closing(jvm::destroyForcibly);
      jvms.add(jvm);
    }
    for (Process jvm : jvms) {
      assertThat(jvm.inputReader().readLine()).isEqualTo("ready");
    }
    for (Process jvm : jvms) {
      jvm.getOutputStream().close();
    }
    List<String[]> spans = new ArrayList<>();
    for (Process jvm : jvms) {
      spans.add(jvm.inputReader().readLine().substring(MARK.length()).split(" ", -1));
    }
    spans.sort(Comparator.comparing(span -> new BigDecimal(span[0])));
    assertThat(spans.stream().flatMap(Stream::of).map(BigDecimal::new).toList())
        .hasSize(2 * JVMS)
        .isSorted();
  }
}
