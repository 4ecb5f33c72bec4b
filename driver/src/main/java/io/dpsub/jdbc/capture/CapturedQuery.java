package io.dpsub.jdbc.capture;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement.
 *
 * @param prepared whether a question mark in the text is a parameter
 * @param parameters in the order of the markers, to be bound with {@code setObject}
 * @param searchPath the text of the session's search_path setting
 * @param calls its part of the statement's runs, or 0 if they were not counted
 */
public record CapturedQuery(
    String sql,
    boolean prepared,
    List<@Nullable Object> parameters,
    @Nullable String searchPath,
    double calls) {}
