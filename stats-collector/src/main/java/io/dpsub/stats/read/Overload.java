package io.dpsub.stats.read;

import io.dpsub.stats.Witness;
import java.util.List;

/** One of the functions, operators or types that a name stands for, without what it calls. */
record Overload(
    RoutineName name,
    boolean builtIn,
    boolean packaged,
    boolean strict,
    boolean isVolatile,
    boolean aggregate,
    boolean returnsSet,
    FunctionBody body,
    List<Witness> witnesses) {}
