package io.dpsub.stats.store;

import io.dpsub.stats.Routine;
import io.dpsub.stats.read.RoutineName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The functions and operators that no user has overloaded, and that share the same facts. */
record RoutineGroup(Routine facts, List<String> functions, List<String> operators) {
  /** Whether a routine is stored in a group. Any other has an entry of its own. */
  static boolean takes(RoutineName name, Routine facts) {
    return name.kind() != RoutineName.Kind.TYPE
        && facts.witnesses().equals(List.of(name.witness(0)));
  }

  static List<RoutineGroup> of(Map<RoutineName, Routine> routines) {
    Map<Routine, RoutineGroup> groups = new HashMap<>();
    routines.forEach(
        (name, facts) -> {
          if (takes(name, facts)) {
            RoutineGroup group =
                groups.computeIfAbsent(
                    facts.withWitnesses(List.of()),
                    key -> new RoutineGroup(key, new ArrayList<>(), new ArrayList<>()));
            (name.kind() == RoutineName.Kind.OPERATOR ? group.operators : group.functions)
                .add(name.name());
          }
        });
    return List.copyOf(groups.values());
  }

  static Map<RoutineName, Routine> byName(RoutineGroup[] groups) {
    Map<RoutineName, Routine> routines = new HashMap<>();
    for (RoutineGroup group : groups) {
      Routine facts = Objects.requireNonNull(group.facts);
      group.functions.forEach(name -> routines.put(RoutineName.function(name), facts));
      group.operators.forEach(symbol -> routines.put(RoutineName.operator(symbol), facts));
    }
    routines.replaceAll((name, facts) -> facts.withWitnesses(List.of(name.witness(0))));
    return routines;
  }
}
