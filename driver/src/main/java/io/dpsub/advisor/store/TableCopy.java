package io.dpsub.advisor.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** The login's rows in memory, deflated to a tenth or less. One thread at a time brings it up. */
final class TableCopy {
  private static final int ROWS_AT_ONCE = 100;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or handed out.
  private record Packed(String version, int format, byte[] text) {}

  private final Map<String, Packed> rows = new ConcurrentHashMap<>();
  private final Set<String> changed = ConcurrentHashMap.newKeySet();
  private String summary = "";

  Optional<StoredStatement> read(String name) {
    return PlanRow.statement(name, this::row);
  }

  private @Nullable PlanRow row(String id) {
    Packed row = rows.get(id);
    if (row == null) {
      return null;
    }
    byte[] text = drain(new InflaterInputStream(new ByteArrayInputStream(row.text())));
    return new PlanRow(id, row.version(), row.format(), new String(text, StandardCharsets.UTF_8));
  }

  /** The statements, not their rows. */
  Set<String> takeChanged() {
    Set<String> taken = Set.copyOf(changed);
    changed.removeAll(taken);
    return taken;
  }

  /** With nothing new this is one small query. */
  void bringUp(PlanRows table) throws SQLException {
    String now = table.summary();
    if (now.equals(summary)) {
      return;
    }
    Map<String, String> versions = table.versions();
    for (String id : List.copyOf(rows.keySet())) {
      if (!versions.containsKey(id)) {
        rows.remove(id);
        changed.add(PlanRow.statementOf(id));
      }
    }
    rows.forEach((id, row) -> versions.remove(id, row.version()));
    List<String> wanted = List.copyOf(versions.keySet());
    for (int i = 0; i < wanted.size(); i += ROWS_AT_ONCE) {
      for (PlanRow row : table.read(wanted.subList(i, Math.min(wanted.size(), i + ROWS_AT_ONCE)))) {
        byte[] text = row.text().getBytes(StandardCharsets.UTF_8);
        byte[] packed = drain(new DeflaterInputStream(new ByteArrayInputStream(text)));
        rows.put(row.id(), new Packed(row.version(), row.format(), packed));
        changed.add(PlanRow.statementOf(row.id()));
      }
    }
    summary = now;
  }

  private static byte[] drain(InputStream stream) {
    try (stream) {
      return stream.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
