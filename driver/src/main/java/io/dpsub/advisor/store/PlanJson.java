package io.dpsub.advisor.store;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.stats.SessionContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what all formats have in common. Damage raises a runtime exception, of whatever kind: a
 * missing member, a wrong type, an unknown name.
 */
final class PlanJson {
  private static final Pattern BETWEEN_BLOCKS = Pattern.compile("; ");

  private static final long LARGEST_AMOUNT = Duration.ofDays(30).toNanos();

  private PlanJson() {}

  /** A text that is damaged, of another format or of another statement gives nothing. */
  static <T> Optional<T> read(
      String text, int format, String name, Function<JsonObject, T> reader) {
    try {
      JsonObject json = JsonParser.parseString(text).getAsJsonObject();
      return json.get("format").getAsInt() == format && id(json).toString().equals(name)
          ? Optional.of(reader.apply(json))
          : Optional.empty();
    } catch (RuntimeException | StackOverflowError damaged) {
      return Optional.empty();
    }
  }

  static String print(JsonObject json) {
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(json) + "\n";
  }

  static StatementId id(JsonObject file) {
    JsonObject id = file.getAsJsonObject("id");
    JsonObject session = id.getAsJsonObject("session");
    return new StatementId(
        id.get("digest").getAsString(),
        new SessionContext(textOrNull(session, "searchPath"), textOrNull(session, "role")));
  }

  /** The elements that can be read. A damaged one costs only itself, not the pin beside it. */
  static <T> List<T> intact(JsonObject parent, String member, Function<JsonObject, T> reader) {
    List<T> read = new ArrayList<>();
    for (JsonElement element : parent.getAsJsonArray(member)) {
      try {
        read.add(reader.apply(element.getAsJsonObject()));
      } catch (RuntimeException damaged) {
        // What it told will be measured again.
      }
    }
    return read;
  }

  static <T> JsonArray array(Collection<T> items, Function<T, JsonElement> writer) {
    JsonArray array = new JsonArray();
    items.forEach(item -> array.add(writer.apply(item)));
    return array;
  }

  /** A time or count, which damage must not make negative, or so large that sums overflow. */
  static long amount(JsonObject parent, String member) {
    return Math.max(0, signedAmount(parent, member));
  }

  static long signedAmount(JsonObject parent, String member) {
    return Math.max(-LARGEST_AMOUNT, Math.min(LARGEST_AMOUNT, parent.get(member).getAsLong()));
  }

  /** {@code 0=(1 0); 2=((0 2) 1)} orders blocks 0 and 2. */
  static Map<Integer, JoinOrder> orders(String text) {
    Map<Integer, JoinOrder> orders = new HashMap<>();
    for (String block : text.isEmpty() ? new String[0] : BETWEEN_BLOCKS.split(text, -1)) {
      int sign = block.indexOf('=');
      orders.put(
          Integer.parseInt(block.substring(0, sign)), JoinOrder.parse(block.substring(sign + 1)));
    }
    return orders;
  }

  static String text(Map<Integer, JoinOrder> orders) {
    StringJoiner text = new StringJoiner(BETWEEN_BLOCKS.pattern());
    orders.forEach((block, order) -> text.add(block + "=" + order));
    return text.toString();
  }

  private static @Nullable String textOrNull(JsonObject parent, String member) {
    JsonElement value = parent.get(member);
    return value == null || value.isJsonNull() ? null : value.getAsString();
  }
}
