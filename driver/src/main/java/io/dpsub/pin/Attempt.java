package io.dpsub.pin;

import io.dpsub.optimizer.Traits;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;

/**
 * A form to run in place of the caller's statement.
 *
 * @param original whose comments are sent with the form
 * @param guard it is dropped where a cancel could do harm
 * @param prepareAtOnce whether the server is to keep the plan from the first run on, unless the
 *     caller has turned that off. Of a plain statement it keeps only those of the envelope
 */
public record Attempt(
    Pin pin,
    RewrittenSql sql,
    StatementText original,
    Traits traits,
    Binder values,
    Guard guard,
    boolean prepareAtOnce) {}
