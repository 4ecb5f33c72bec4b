package io.dpsub.it.apps;

import io.dpsub.sql.text.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.camunda.bpm.engine.AuthorizationService;
import org.camunda.bpm.engine.ProcessEngine;
import org.camunda.bpm.engine.TaskService;
import org.camunda.bpm.engine.authorization.Authorization;
import org.camunda.bpm.engine.authorization.Permissions;
import org.camunda.bpm.engine.authorization.Resources;
import org.camunda.bpm.engine.impl.util.ClockUtil;
import org.camunda.bpm.engine.repository.DeploymentBuilder;
import org.camunda.bpm.engine.task.Task;
import org.camunda.bpm.model.bpmn.Bpmn;

/** Fills an empty engine with two years of orders, each of which is reviewed and then approved. */
final class CamundaRows {
  private static final int PROCESSES = 20;
  private static final int USERS = 300;
  private static final int GROUPS = 40;
  private static final Instant FIRST_ORDER = Instant.parse("2022-07-01T00:00:00Z");
  private static final Duration SPAN = Duration.ofDays(730);
  private static final List<String> REGIONS = List.of("EU", "US", "APAC");

  private final Camunda camunda;
  private final ProcessEngine engine;
  private final TaskService tasks;
  private final Random random = new Random(1);

  CamundaRows(Camunda camunda) {
    this.camunda = camunda;
    engine = camunda.engine();
    tasks = engine.getTaskService();
  }

  /** Has the engine itself run that many orders. The later an order, the likelier it stays open. */
  void generate(int orders) throws SQLException {
    deploy();
    grantDefinitions();
    try {
      for (int number = 0; number < orders; number++) {
        Instant placed = FIRST_ORDER.plus(SPAN.multipliedBy(number).dividedBy(orders));
        runOrder(number, placed, random.nextInt(2 * orders) < number);
      }
    } finally {
      ClockUtil.reset();
    }
    execute(List.of("VACUUM ANALYZE"));
  }

  /** Deploys the processes {@code proc0} to {@code proc19}, and leaves the rest to a SQL script. */
  void load(Path script) throws IOException, SQLException {
    List<String> statements = Script.statements(Files.readString(script));
    deploy();
    execute(statements);
  }

  private void deploy() {
    if (engine.getRepositoryService().createDeploymentQuery().count() > 0) {
      throw new IllegalStateException("The database is filled already");
    }
    DeploymentBuilder deployment = engine.getRepositoryService().createDeployment();
    for (int process = 0; process < PROCESSES; process++) {
      deployment.addModelInstance(
          "proc" + process + ".bpmn",
          Bpmn.createExecutableProcess("proc" + process)
              .startEvent("start")
              .userTask("review")
              .name("Review")
              .userTask("approve")
              .name("Approve")
              .endEvent("end")
              .done());
    }
    deployment.deploy();
  }

  /** Each group may see one process. The engine adds the grants on single tasks. */
  private void grantDefinitions() {
    AuthorizationService authorizations = engine.getAuthorizationService();
    for (int group = 0; group < GROUPS; group++) {
      Authorization grant = authorizations.createNewAuthorization(Authorization.AUTH_TYPE_GRANT);
      grant.setGroupId("group" + group);
      grant.setResource(Resources.PROCESS_DEFINITION);
      grant.setResourceId("proc" + group % PROCESSES);
      grant.addPermission(Permissions.READ);
      grant.addPermission(Permissions.READ_INSTANCE);
      grant.addPermission(Permissions.READ_HISTORY);
      authorizations.saveAuthorization(grant);
    }
  }

  private void runOrder(int number, Instant placed, boolean staysOpen) {
    ClockUtil.setCurrentTime(Date.from(placed));
    String key = "ORD-" + number;
    Map<String, Object> variables =
        Map.of(
            "orderNo",
            key,
            "customerId",
            "C" + skewed(10_000),
            "amount",
            (long) skewed(50_000),
            "region",
            REGIONS.get(skewed(REGIONS.size())),
            "status",
            random.nextInt(50) == 0 ? "escalated" : staysOpen ? "open" : "done",
            "approved",
            random.nextInt(10) > 0);
    String instance =
        engine
            .getRuntimeService()
            .startProcessInstanceByKey("proc" + skewed(PROCESSES), key, variables)
            .getId();
    finish(offerTask(instance));
    String approval = offerTask(instance);
    if (random.nextInt(30) == 0) {
      engine.getRuntimeService().createIncident("stalled", instance, key);
    }
    if (!staysOpen) {
      finish(approval);
    } else if (random.nextBoolean()) {
      tasks.claim(approval, "user" + skewed(USERS));
    }
  }

  private String offerTask(String instance) {
    Task task = tasks.createTaskQuery().processInstanceId(instance).singleResult();
    task.setPriority(25 * random.nextInt(4));
    task.setDueDate(Date.from(task.getCreateTime().toInstant().plus(Duration.ofDays(14))));
    tasks.saveTask(task);
    tasks.addCandidateGroup(task.getId(), "group" + skewed(GROUPS));
    return task.getId();
  }

  private void finish(String task) {
    tasks.claim(task, "user" + skewed(USERS));
    Instant done = ClockUtil.getCurrentTime().toInstant().plusSeconds(random.nextInt(500_000));
    ClockUtil.setCurrentTime(Date.from(done));
    tasks.complete(task);
  }

  /** Below the bound, and more often small. */
  private int skewed(int bound) {
    return random.nextInt(1 + random.nextInt(bound));
  }

  private void execute(List<String> statements) throws SQLException {
    try (Connection connection = camunda.pool().getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      // What a script has set must not reach the engine's queries.
      statement.execute("RESET ALL");
    }
  }
}
