package io.dpsub.evaluate.explain;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The output of EXPLAIN. Rows, loops and the time of execution are 0 unless it ran the plan.
 *
 * @param shape equal for plans that differ in costs and counts only
 */
public record ServerPlan(Node root, long planningNanos, long executionNanos, int shape)
    implements Explained {

  private static final Gson GSON = new Gson();
  private static final int BYTES_PER_ROW = 50;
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
      @SerializedName("Actual Rows") double rows,
      @SerializedName("Actual Loops") double loops,
      @SerializedName("Plan Width") int width,
      @SerializedName("Plans") @Nullable List<Node> plans) {

    List<Node> children() {
      return plans == null ? List.of() : plans;
    }

    /** Whether it is a subquery that is run on the side, and no input of its parent. */
    boolean isSubquery() {
      return "InitPlan".equals(role) || "SubPlan".equals(role);
    }
  }

  static ServerPlan parse(String json) {
    JsonObject all = JsonParser.parseString(json).getAsJsonArray().get(0).getAsJsonObject();
    JsonObject root = all.getAsJsonObject("Plan");
    return new ServerPlan(
        GSON.fromJson(root, Node.class),
        nanos(all.get("Planning Time")),
        nanos(all.get("Execution Time")),
        Objects.hash(shapeOf(root), all.has("JIT")));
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
          shape = 31 * shape + shapeOf(child.getAsJsonObject());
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

  /** Roughly the size of the answer. */
  public double answerBytes() {
    return root.rows() * (root.width() + BYTES_PER_ROW);
  }
}
