package io.dpsub.it.apps;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.SQLException;
import java.util.List;
import org.camunda.bpm.engine.HistoryService;
import org.junit.jupiter.api.Test;

class CamundaTest {
  private static final int ORDERS = 16;
  private static final int PAGE_SIZE = 2;

  /** Shares no factor with the six calls of a search, so every kind of call has its turn. */
  private static final int STRIDE = 7;

  @Test
  void createsItsSchemaRunsProcessesAndAnswersAsThroughPgjdbc() throws SQLException {
    // Nothing is slow at this size, so only the mode "always" rewrites.
    try (TestDatabase database = TestServer.shared().createDatabase();
        Camunda dpsub = Camunda.start(database.dpsubUrl("dpsub.mode=always"));
        Camunda plain = Camunda.start(database.url())) {
      new CamundaRows(dpsub).generate(ORDERS);

      HistoryService history = plain.engine().getHistoryService();
      long open = plain.engine().getTaskService().createTaskQuery().count();
      assertThat(open).isBetween(1L, ORDERS - 1L);
      assertThat(history.createHistoricProcessInstanceQuery().finished().count())
          .isEqualTo(ORDERS - open);

      DriverCounts before = DriverCounts.now();
      List<CamundaCall> calls = CamundaCall.all(PAGE_SIZE);
      for (int i = 0; i < calls.size(); i += STRIDE) {
        CamundaCall call = calls.get(i);
        assertThat(call.askOf(dpsub)).as(call.name()).isEqualTo(call.askOf(plain));
      }
      assertThat(before.since().rewritten()).isPositive();
    }
  }
}
