package io.dpsub.evaluate.explain;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes the plans that Citus nests in a node's "Distributed Query" ordinary children of it. */
final class CitusPlans {
  /** The type of a node whose inputs are the plans of its tasks, each on some of the rows. */
  static final String TASKS = "Distributed Query";

  /** The role of each task but the first. A run shows them, and a mere plan does not. */
  static final String FURTHER_TASK = "Task";

  /** No plan says which subplan a task reads, so they pass for one CTE. */
  private static final String RESULT = "intermediate result";

  private CitusPlans() {}

  /** Rewrites a node and those below it, and adds what each of their jobs reads. */
  static void inline(JsonObject node, List<ShardRead> reads) {
    objects(node, "Plans").forEach(child -> inline(child, reads));
    if (node.has("Function Name")
        && node.get("Function Name").getAsString().startsWith("read_intermediate_result")) {
      node.addProperty("CTE Name", RESULT);
    }
    JsonObject query = node.getAsJsonObject(TASKS);
    if (query == null) {
      return;
    }
    JsonArray children = node.has("Plans") ? node.getAsJsonArray("Plans") : new JsonArray();
    node.add("Plans", children);
    for (JsonObject subplan : objects(query, "Subplans")) {
      JsonObject plan = objects(subplan, "PlannedStmt").get(0).getAsJsonObject("Plan");
      inline(plan, reads);
      plan.addProperty("Parent Relationship", "InitPlan");
      plan.addProperty("Subplan Name", "CTE " + RESULT);
      children.add(plan);
    }
    JsonObject job = query.getAsJsonObject("Job");
    List<JsonObject> tasks = objects(job, "Tasks");
    Set<String> tables = new HashSet<>();
    boolean shown = true;
    for (int i = 0; i < tasks.size() && shown; i++) {
      JsonArray remote = tasks.get(i).getAsJsonArray("Remote Plan");
      shown = remote != null;
      if (remote != null) {
        JsonObject plan =
            remote.get(0).getAsJsonArray().get(0).getAsJsonObject().getAsJsonObject("Plan");
        inline(plan, reads);
        nameTables(plan, tables);
        plan.addProperty("Parent Relationship", i == 0 ? "Outer" : FURTHER_TASK);
        children.add(plan);
        node.addProperty("Node Type", TASKS);
      }
    }
    int count = job.get("Task Count").getAsInt();
    node.addProperty("Job", count + " " + job.get("Dependent Jobs"));
    reads.add(new ShardRead(tables, count, repartitioned(job), shown));
  }

  /** A shard has its table's name and a number. */
  private static void nameTables(JsonObject node, Set<String> tables) {
    if (node.has("Relation Name")) {
      String table = node.get("Relation Name").getAsString().replaceFirst("_\\d+$", "");
      node.addProperty("Relation Name", table);
      tables.add(table);
    }
    objects(node, "Plans").forEach(child -> nameTables(child, tables));
  }

  /** How many of the jobs below this one start from tables. */
  private static int repartitioned(JsonObject job) {
    return objects(job, "Dependent Jobs").stream()
        .mapToInt(each -> Math.max(1, repartitioned(each)))
        .sum();
  }

  private static List<JsonObject> objects(JsonObject holder, String key) {
    return holder.has(key)
        ? holder.getAsJsonArray(key).asList().stream().map(JsonElement::getAsJsonObject).toList()
        : List.of();
  }
}
