package io.dpsub.pin;

import io.dpsub.optimizer.Traits;
import io.dpsub.sql.text.RewrittenSql;

/**
 * A form to run in place of the caller's statement.
 *
 * @param sql the form's, with the caller's comments
 * @param deadlineMillis the guard, or 0. It is dropped where a cancel could do harm, and where the
 *     caller's own limit comes first
 * @param firstBatch if the caller streams, the most rows that a form which can raise or has a row
 *     check may give. The caller's fetch size counts if it is larger
 * @param prepareAtOnce whether the server is to keep the plan from the first run on, unless the
 *     caller has turned that off
 */
public record Attempt(
    Pin pin,
    RewrittenSql sql,
    Traits traits,
    Binder values,
    int deadlineMillis,
    int firstBatch,
    boolean prepareAtOnce) {}
