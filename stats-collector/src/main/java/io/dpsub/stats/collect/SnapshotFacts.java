package io.dpsub.stats.collect;

import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.RoutineName;
import io.dpsub.stats.store.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Takes facts from the snapshot, if there is a sound one. */
record SnapshotFacts(Path stateDir, DatabaseIdentity identity) {
  /**
   * What a snapshot knows.
   *
   * @param partial whether an older format left gaps in it, which are filled with careful guesses
   */
  record Found(Map<Subject, Fact> facts, boolean partial) {
    static final Found NOTHING = new Found(Map.of(), false);
  }

  /** Those of the subjects that the snapshot knows about. It holds the login role's view only. */
  Found read(Set<Subject> subjects, long epoch) {
    if (!Files.exists(Snapshot.file(stateDir, identity))) {
      return Found.NOTHING;
    }
    Map<Subject, Fact> facts = new HashMap<>();
    try (Snapshot snapshot = Snapshot.open(stateDir, identity)) {
      boolean partial = false;
      Set<RoutineName> routines = new HashSet<>();
      for (Subject subject : subjects) {
        if (subject instanceof Subject.OfRoutine routine) {
          routines.add(routine.name());
          partial |= snapshot.isOlderFormat();
        } else if (!(subject instanceof Subject.OfTable wanted)) {
          facts.put(subject, new Fact(snapshot.login(), epoch, null));
        } else if (wanted.role() == null) {
          Table table = snapshot.table(wanted.name()).orElse(null);
          if (table == null ? !snapshot.lists(wanted.name()) : !lacksWitnesses(table)) {
            facts.put(subject, new Fact(table, epoch, null));
            partial |= table != null && table.partial();
          }
        }
      }
      for (Map.Entry<RoutineName, Optional<Routine>> known :
          snapshot.routines(routines).entrySet()) {
        Routine routine = known.getValue().orElse(null);
        if (routine == null || routine.builtIn() || !snapshot.isOlderFormat()) {
          facts.put(new Subject.OfRoutine(known.getKey()), new Fact(routine, epoch, null));
        }
      }
      return new Found(facts, partial);
    } catch (IOException e) {
      LoggerFactory.getLogger(SnapshotFacts.class)
          .debug("Ignoring the statistics snapshot: {}", e.toString());
      return Found.NOTHING;
    }
  }

  /** An older format may not describe users' code as it is described now. */
  private static boolean lacksWitnesses(Table table) {
    return table.partial() && (table.viewDefinition() != null || !table.policies().isEmpty());
  }
}
