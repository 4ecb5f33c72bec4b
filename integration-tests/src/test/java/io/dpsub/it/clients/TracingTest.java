package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestServer;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;

class TracingTest {
  @Test
  void eachRequestsCommentsReachTheServerAndTheTagNamesTheOriginal() throws Exception {
    try (TestServer server = TestServer.own("log_statement=all");
        Shop shop = new Shop(server);
        Connection connection = DriverManager.getConnection(shop.url())) {
      for (int request = 0; request < 3; request++) {
        String leading = "/* request " + request + " */";
        String trailing = "/*traceparent='00-" + request + "'*/";
        int logged = server.process().log().length();
        Shop.queryLines(connection, leading + Shop.LINES_OF_REGION + trailing);
        assertThat(server.process().log().substring(logged))
            .containsSubsequence(leading, "SELECT /* dpsub:", trailing)
            .doesNotContain("/* request " + (request - 1));
      }

      shop.assertRewrittenRuns(3);
      String tag = Fingerprint.of(StatementText.of(Shop.LINES_OF_REGION, true, true)).tag();
      assertThat(shop.rewrittenTexts())
          .singleElement()
          .asString()
          .contains("/* dpsub:" + tag + " */");
    }
  }
}
