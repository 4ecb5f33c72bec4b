package io.dpsub.evaluate.explain;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.annotations.SerializedName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output of EXPLAIN. Rows, loops and the time of execution are 0 unless it ran the plan.
 *
 * @param shape equal for plans that differ in costs and counts only
 * @param shardReads the jobs that Citus has for its workers
 */
public record ServerPlan(
    Node root, long planningNanos, long executionNanos, int shape, List<ShardRead> shardReads)
    implements Explained {

  private static final Gson GSON = new Gson();

  private static final Set<String> SCANS_OF_NO_TABLE =
      Set.of(
          "Subquery Scan", "Function Scan", "Table Function Scan", "Values Scan", "WorkTable Scan");
  private static final Set<String> OF_A_RUN = Set.of("Sort Method", "Sort Space Type", "Storage");

  /**
   * One step of the plan.
   *
   * @param rows the mean for one loop
   */
  public record Node(
      @SerializedName("Node Type") String type,
      @SerializedName("Parent Relationship") @Nullable String role,
      @SerializedName("Join Type") @Nullable String joinType,
      @SerializedName("Alias") @Nullable String alias,
      @SerializedName("Relation Name") @Nullable String table,
      @SerializedName("Index Name") @Nullable String index,
      @SerializedName("Plan Rows") double estimatedRows,
      @SerializedName("Rows Removed by Filter") double filtered,
      @SerializedName("Rows Removed by Join Filter") double unmatched,
      @SerializedName("Actual Rows") double rows,
      @SerializedName("Actual Loops") double loops,
      @SerializedName("Subplan Name") @Nullable String subplanName,
      @SerializedName("CTE Name") @Nullable String cteName,
      @SerializedName("Plans") @Nullable List<Node> plans) {

    List<Node> children() {
      return plans == null ? List.of() : plans;
    }

    Stream<Node> all() {
      return Stream.concat(Stream.of(this), children().stream().flatMap(Node::all));
    }

    /** Whether it is a subquery that is run on the side, and no input of its parent. */
    boolean isSubquery() {
      return "InitPlan".equals(role) || "SubPlan".equals(role);
    }
  }

  static ServerPlan parse(String json) {
    JsonObject all = JsonParser.parseString(json).getAsJsonArray().get(0).getAsJsonObject();
    JsonObject root = all.getAsJsonObject("Plan");
    List<ShardRead> reads = new ArrayList<>();
    CitusPlans.inline(root, reads);
    return new ServerPlan(
        GSON.fromJson(root, Node.class),
        nanos(all.get("Planning Time")),
        nanos(all.get("Execution Time")),
        Objects.hash(shapeOf(root), all.has("JIT")),
        List.copyOf(reads));
  }

  private static long nanos(@Nullable JsonElement millis) {
    return millis == null ? 0 : (long) (millis.getAsDouble() * 1e6);
  }

  /** What a node does is in its strings and lists; only a run adds how it sorted or buffered. */
  private static int shapeOf(JsonObject node) {
    int shape = Objects.hashCode(node.get("Workers Planned"));
    for (Map.Entry<String, JsonElement> field : node.entrySet()) {
      JsonElement value = field.getValue();
      if (field.getKey().equals("Plans")) {
        for (JsonElement child : value.getAsJsonArray()) {
          JsonObject input = child.getAsJsonObject();
          boolean further =
              new JsonPrimitive(CitusPlans.FURTHER_TASK).equals(input.get("Parent Relationship"));
          shape = further ? shape : 31 * shape + shapeOf(input);
        }
      } else if (field.getKey().endsWith(" Key") || isString(value)) {
        boolean ofRun = OF_A_RUN.contains(field.getKey());
        shape = ofRun ? shape : 31 * shape + value.toString().hashCode();
      }
    }
    return shape;
  }

  private static boolean isString(JsonElement value) {
    return value.isJsonPrimitive() && value.getAsJsonPrimitive().isString();
  }

  public long totalNanos() {
    return planningNanos + executionNanos;
  }

  public boolean wantsWorkers() {
    return root.all().anyMatch(node -> node.type().startsWith("Gather"));
  }

  /**
   * Whether a row of a table has reached the answer of a run. Without one, a count or an outer join
   * from a series still gives rows.
   */
  public boolean answersFromRows() {
    return passesRowsOn(root, new HashMap<>());
  }

  private boolean passesRowsOn(Node node, Map<String, Boolean> ctes) {
    if (node.rows() == 0) {
      return false;
    }
    if (node.cteName() != null) {
      String name = "CTE " + node.cteName();
      // A recursive one reads itself through another kind of node, but names can repeat.
      if (ctes.putIfAbsent(name, false) == null) {
        ctes.put(
            name,
            root.all()
                .filter(each -> name.equals(each.subplanName()))
                .anyMatch(each -> passesRowsOn(each, ctes)));
      }
      return ctes.getOrDefault(name, false);
    }
    if (node.type().endsWith(" Scan") && !SCANS_OF_NO_TABLE.contains(node.type())) {
      return true;
    }
    List<Node> inputs = node.children().stream().filter(child -> !child.isSubquery()).toList();
    return (inputs.isEmpty() ? node.children() : inputs)
        .stream()
            .filter(child -> child.subplanName() == null || !child.subplanName().startsWith("CTE "))
            .anyMatch(child -> passesRowsOn(child, ctes));
  }
}
