package io.dpsub.advisor.history;

import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.sql.text.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Where learning stands for one use of a statement, for those who ask.
 *
 * @param settled whether there is nothing left to measure
 * @param obstacle why the last measurement could not be made, or null
 * @param whyNoGain what the search has come to, in words; empty if nothing is known
 */
public record Progress(
    StoredVerdict verdict,
    boolean pinned,
    boolean measured,
    boolean settled,
    @Nullable Reason obstacle,
    String whyNoGain) {}
