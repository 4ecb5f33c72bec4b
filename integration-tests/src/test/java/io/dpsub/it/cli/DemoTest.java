package io.dpsub.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.dpsub.cli.console.ExitCode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DemoTest {
  @Test
  void everyQueryReturnsRowsAndAgrees() {
    Invocation demo = Invocation.of("demo", "--mode=always", "--json");

    assertThat(demo.exitCode()).as(demo.err()).isEqualTo(ExitCode.OK);
    assertThat(demo.err()).contains("This data is generated", "were chosen");
    assertThat(demo.err()).contains("What dpsub advise says", "public.order_items (");
    JsonObject summary = demo.json().getAsJsonObject("summary");
    assertThat(Stream.of("queries", "sameAnswer").map(summary::get))
        .allMatch(count -> count.getAsInt() == 16);
    assertThat(demo.query(0).get("repair").getAsString()).contains("join order");
    assertThat(demo.json().getAsJsonArray("queries"))
        .allMatch(query -> query.getAsJsonObject().get("rows").getAsLong() > 0);
  }
}
