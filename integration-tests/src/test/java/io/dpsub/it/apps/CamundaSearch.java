package io.dpsub.it.apps;

import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.camunda.bpm.engine.ProcessEngine;
import org.camunda.bpm.engine.history.HistoricActivityInstance;
import org.camunda.bpm.engine.history.HistoricActivityInstanceQuery;
import org.camunda.bpm.engine.history.HistoricProcessInstance;
import org.camunda.bpm.engine.history.HistoricProcessInstanceQuery;
import org.camunda.bpm.engine.history.HistoricTaskInstance;
import org.camunda.bpm.engine.history.HistoricTaskInstanceQuery;
import org.camunda.bpm.engine.query.Query;
import org.camunda.bpm.engine.runtime.ProcessInstance;
import org.camunda.bpm.engine.runtime.ProcessInstanceQuery;
import org.camunda.bpm.engine.task.Task;
import org.camunda.bpm.engine.task.TaskQuery;

/**
 * A sorted list that a task list or an operator's console shows. They were written down before any
 * was timed: do not add or drop one for what it gains.
 */
record CamundaSearch<T>(
    String name, Function<ProcessEngine, Query<?, T>> query, Function<T, Object> sortKey) {
  static final String USER = "user7";
  static final List<String> GROUPS = List.of("group3", "group11");
  private static final Date APRIL = Date.from(Instant.parse("2024-04-01T00:00:00Z"));
  private static final Date MAY = Date.from(Instant.parse("2024-05-01T00:00:00Z"));

  static final List<CamundaSearch<?>> ALL =
      List.of(
          tasks("all", query -> query),
          tasks("assignee", query -> query.taskAssignee(USER)),
          tasks("groups", query -> query.taskCandidateGroupIn(GROUPS)),
          tasks(
              "assignee-or-groups",
              query -> query.or().taskAssignee(USER).taskCandidateGroupIn(GROUPS).endOr()),
          tasks("customer", query -> query.processVariableValueEquals("customerId", "C42")),
          tasks(
              "group-and-amount",
              query ->
                  query
                      .taskCandidateGroup("group3")
                      .processVariableValueGreaterThan("amount", 10_000L)),
          new CamundaSearch<Task>(
              "tasks-overdue",
              engine ->
                  engine.getTaskService().createTaskQuery().dueBefore(MAY).orderByDueDate().asc(),
              Task::getDueDate),
          running("process", query -> query.processDefinitionKey("proc3")),
          running("status", query -> query.variableValueEquals("status", "escalated")),
          running("incident", ProcessInstanceQuery::withIncident),
          running(
              "status-or-amount",
              query ->
                  query
                      .or()
                      .variableValueEquals("status", "escalated")
                      .variableValueGreaterThan("amount", 40_000L)
                      .endOr()),
          instances("all", query -> query),
          instances("month", query -> query.finished().startedAfter(APRIL).startedBefore(MAY)),
          instances("customer", query -> query.variableValueEquals("customerId", "C42")),
          instances(
              "region-and-amount",
              query ->
                  query
                      .variableValueEquals("region", "APAC")
                      .variableValueGreaterThan("amount", 30_000L)),
          instances(
              "key-or-status",
              query ->
                  query
                      .or()
                      .processInstanceBusinessKey("ORD-12")
                      .variableValueEquals("status", "escalated")
                      .endOr()),
          pastTasks("assignee", query -> query.taskAssignee(USER)),
          pastTasks("group", query -> query.taskHadCandidateGroup("group3")),
          pastTasks("status", query -> query.processVariableValueEquals("status", "escalated")),
          pastTasks("month", query -> query.finishedAfter(APRIL).finishedBefore(MAY)),
          activities("unfinished", HistoricActivityInstanceQuery::unfinished),
          activities(
              "month",
              query -> query.activityType("userTask").startedAfter(APRIL).startedBefore(MAY)));

  private static CamundaSearch<Task> tasks(String name, UnaryOperator<TaskQuery> filter) {
    return new CamundaSearch<>(
        "tasks-" + name,
        engine ->
            filter.apply(engine.getTaskService().createTaskQuery()).orderByTaskCreateTime().desc(),
        Task::getCreateTime);
  }

  /** The engine cannot sort these by a time. */
  private static CamundaSearch<ProcessInstance> running(
      String name, UnaryOperator<ProcessInstanceQuery> filter) {
    return new CamundaSearch<>(
        "running-" + name,
        engine ->
            filter
                .apply(engine.getRuntimeService().createProcessInstanceQuery())
                .orderByProcessInstanceId()
                .desc(),
        ProcessInstance::getId);
  }

  private static CamundaSearch<HistoricProcessInstance> instances(
      String name, UnaryOperator<HistoricProcessInstanceQuery> filter) {
    return new CamundaSearch<>(
        "instances-" + name,
        engine ->
            filter
                .apply(engine.getHistoryService().createHistoricProcessInstanceQuery())
                .orderByProcessInstanceStartTime()
                .desc(),
        HistoricProcessInstance::getStartTime);
  }

  private static CamundaSearch<HistoricTaskInstance> pastTasks(
      String name, UnaryOperator<HistoricTaskInstanceQuery> filter) {
    return new CamundaSearch<>(
        "past-tasks-" + name,
        engine ->
            filter
                .apply(engine.getHistoryService().createHistoricTaskInstanceQuery().finished())
                .orderByHistoricTaskInstanceEndTime()
                .desc(),
        HistoricTaskInstance::getEndTime);
  }

  private static CamundaSearch<HistoricActivityInstance> activities(
      String name, UnaryOperator<HistoricActivityInstanceQuery> filter) {
    return new CamundaSearch<>(
        "activities-" + name,
        engine ->
            filter
                .apply(engine.getHistoryService().createHistoricActivityInstanceQuery())
                .orderByHistoricActivityInstanceStartTime()
                .desc(),
        HistoricActivityInstance::getStartTime);
  }
}
