package io.dpsub.stats.store;

import com.google.gson.Gson;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.Witness;
import io.dpsub.stats.read.Login;
import io.dpsub.stats.read.PackedValues;
import io.dpsub.stats.read.RoutineName;
import io.dpsub.stats.read.RoutineReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * An open snapshot file: a zip archive with a JSON entry for each table, so that reading a few
 * tables takes the same time and memory however many there are.
 */
public final class Snapshot implements Closeable {
  static final int FORMAT = 3;
  static final String MANIFEST = "manifest.json";
  static final String ROUTINES = "routines.json";
  static final Gson GSON = new Gson();

  private static final int MAX_ENTRY_BYTES = 8 << 20;

  private final ZipFile zip;
  private final Manifest manifest;

  record Manifest(int format, String takenAt, DatabaseIdentity identity, Login login) {}

  private Snapshot(ZipFile zip, DatabaseIdentity identity) throws IOException {
    this.zip = zip;
    manifest =
        parse(
            MANIFEST,
            Manifest.class,
            stored -> {
              if (stored.format() < 1
                  || stored.format() > FORMAT
                  || !identity.equals(stored.identity())) {
                throw new IllegalArgumentException("Another format or database");
              }
              Objects.requireNonNull(stored.login().user());
              Objects.requireNonNull(stored.login().role());
              Objects.requireNonNull(stored.login().searchPath());
              return stored;
            });
  }

  public static Path file(Path stateDir, DatabaseIdentity identity) {
    return StateDirectory.folder(stateDir, identity).resolve("statistics.zip");
  }

  /** Opens a snapshot, unless it is missing, damaged, in a newer format or someone else's. */
  public static Snapshot open(Path stateDir, DatabaseIdentity identity) throws IOException {
    Path file = file(stateDir, identity);
    if (!Files.isRegularFile(file)) {
      throw new IOException("There is no snapshot");
    }
    ZipFile zip = new ZipFile(file.toFile());
    try {
      return new Snapshot(zip, identity);
    } catch (IOException e) {
      zip.close();
      throw e;
    }
  }

  public Login login() {
    return manifest.login();
  }

  /** Whether it lacks some of today's facts. */
  public boolean isOlderFormat() {
    return manifest.format() < FORMAT;
  }

  private boolean isFirstFormat() {
    return manifest.format() == 1;
  }

  /** Whether a relation of this qualified name existed, even if it was not collected. */
  public boolean lists(RelationName name) {
    return zip.getEntry(entryName(name)) != null;
  }

  /** The table of this qualified name, if it was collected. */
  public Optional<Table> table(RelationName name) throws IOException {
    ZipEntry entry = zip.getEntry(entryName(name));
    return entry == null || entry.getSize() == 0 || entry.getSize() > MAX_ENTRY_BYTES
        ? Optional.empty()
        : Optional.of(parse(entry.getName(), Table.class, this::immutable));
  }

  /**
   * The facts of these names, or nothing for a function or operator that did not exist. A type that
   * format 1 cannot vouch for is left out.
   */
  public Map<RoutineName, Optional<Routine>> routines(Set<RoutineName> names) throws IOException {
    Map<RoutineName, Optional<Routine>> found = new HashMap<>();
    if (names.isEmpty()) {
      return found;
    }
    Map<RoutineName, Routine> grouped = parse(ROUTINES, RoutineGroup[].class, RoutineGroup::byName);
    if (isFirstFormat()) {
      grouped.replaceAll(OlderFormats::routine);
    }
    for (RoutineName name : names) {
      if (zip.getEntry(entryName(name)) != null) {
        found.put(name, Optional.of(parse(entryName(name), Routine.class, Snapshot::checked)));
      } else if (name.kind() != RoutineName.Kind.TYPE) {
        found.put(name, Optional.ofNullable(grouped.get(name)));
      } else if (!isOlderFormat()) {
        Routine plain =
            parse(entryName(RoutineReader.PLAIN_TYPE), Routine.class, Snapshot::checked);
        List<Witness> witnesses = new ArrayList<>(plain.witnesses());
        witnesses.replaceAll(each -> each.kind() == Witness.Kind.DOMAINS ? name.witness(0) : each);
        found.put(name, Optional.of(plain.withWitnesses(witnesses)));
      } else if (!isFirstFormat()
          // Without a user's function, no cast can run one.
          || (OlderFormats.isBuiltInType(name.name())
              && grouped.values().stream().allMatch(Routine::builtIn))) {
        found.put(name, Optional.of(OlderFormats.PLAIN_TYPE));
      }
    }
    return found;
  }

  static String entryName(RoutineName name) {
    return name.kind().name().toLowerCase(Locale.ROOT) + "s/" + escape(name.name()) + ".json";
  }

  static String entryName(RelationName name) {
    return "tables/" + escape(String.valueOf(name.schema())) + "/" + escape(name.name()) + ".json";
  }

  private static String escape(String name) {
    return URLEncoder.encode(name, StandardCharsets.UTF_8).replace(".", "%2E");
  }

  private <T, R> R parse(String entryName, Class<T> type, Function<T, R> check) throws IOException {
    ZipEntry entry = zip.getEntry(entryName);
    if (entry != null) {
      try (InputStream in = zip.getInputStream(entry)) {
        byte[] json = in.readNBytes(MAX_ENTRY_BYTES);
        CRC32 checksum = new CRC32();
        checksum.update(json);
        if (checksum.getValue() == entry.getCrc()) {
          Gson reader = entryName.equals(MANIFEST) || !isOlderFormat() ? GSON : OlderFormats.GSON;
          return check.apply(reader.fromJson(new String(json, StandardCharsets.UTF_8), type));
        }
      } catch (RuntimeException e) {
        // Its message may quote the users' values, so it goes no further.
        throw new IOException(
            "The snapshot's " + entryName + " does not fit this format or database");
      }
    }
    throw new IOException("The snapshot's " + entryName + " is missing or damaged");
  }

  private Table immutable(Table stored) {
    Table table = isFirstFormat() ? OlderFormats.table(stored) : stored;
    return new Table(
        Objects.requireNonNull(table.schema()),
        Objects.requireNonNull(table.name()),
        table.rows(),
        table.pages(),
        table.analyzed(),
        table.columns().stream().map(Snapshot::immutable).toList(),
        List.copyOf(table.indexes()),
        List.copyOf(table.foreignKeys()),
        List.copyOf(table.columnGroups()),
        table.viewDefinition(),
        List.copyOf(table.policies()),
        Objects.requireNonNull(table.foreign()),
        table.foreignPartitions(),
        List.copyOf(Objects.requireNonNullElse(table.partitionKey(), List.of())),
        List.copyOf(table.keys()),
        table.insertable(),
        table.rowSecurity(),
        isOlderFormat() ? List.of(Witness.MISSING) : List.copyOf(table.witnesses()),
        isOlderFormat() || table.partial(),
        isOlderFormat() ? OlderFormats.HAZARDS : Objects.requireNonNull(table.hazards()),
        List.copyOf(Objects.requireNonNullElse(table.projections(), List.of())),
        table.sharding());
  }

  private static Column immutable(Column column) {
    Objects.requireNonNull(column.name());
    Objects.requireNonNull(column.type());
    ColumnStatistics statistics = column.statistics();
    return column.withStatistics(statistics == null ? null : PackedValues.pack(statistics));
  }

  private static Routine checked(Routine routine) {
    Objects.requireNonNull(routine.witnesses());
    return routine;
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
