package io.dpsub.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.dpsub.cli.console.ExitCode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DemoTest {
  @Test
  void everyQueryIsRewrittenReturnsRowsAndAgrees() {
    Invocation demo = Invocation.of("demo", "--mode=always", "--json");

    assertThat(demo.exitCode()).as(demo.err()).isEqualTo(ExitCode.OK);
    assertThat(demo.err()).contains("This data is generated");
    JsonObject summary = demo.json().getAsJsonObject("summary");
    assertThat(Stream.of("queries", "rewritten", "sameAnswer").map(summary::get))
        .allMatch(count -> count.getAsInt() == 11);
    assertThat(demo.json().getAsJsonArray("queries"))
        .allMatch(query -> query.getAsJsonObject().get("rows").getAsLong() > 0);
  }
}
