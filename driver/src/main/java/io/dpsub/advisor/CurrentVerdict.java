package io.dpsub.advisor;

import io.dpsub.advisor.history.Progress;
import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.learn.Learner;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.advisor.store.Use;
import io.dpsub.sql.text.Reason;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Finds what mode auto runs now, and tells of the plain and the prepared verdict alike. */
record CurrentVerdict(Chooser chooser, Learner learner) {
  Current find(Execution execution, LongSupplier millisLeft) {
    chooser.awaitStore(execution, millisLeft);
    chooser.histories().refresh();
    ParsedText read = chooser.readings().cached(execution, chooser.statistics());
    read =
        read != null
            ? read
            : chooser.read(execution, StatementReader.PATIENCE.toNanos(), millisLeft);
    if (read.refusal(execution) != null) {
      return Current.ORIGINAL;
    }
    StatementHistory history = chooser.histories().of(read.id(), execution.text());
    Current own = describe(execution, read, history);
    Execution other = execution.withServerPrepared(!execution.call().serverPrepared());
    if (!history.progress(read.use(other)).measured()) {
      return own;
    }
    String both = own.description() + "; " + describe(other, read, history).description();
    return new Current(own.recipe(), own.form(), both, own.settled());
  }

  private Current describe(Execution execution, ParsedText read, StatementHistory history) {
    Advice advice = chooser.winner(execution, read, history);
    Use use = read.use(execution);
    Progress progress = history.progress(use);
    Reason obstacle =
        Stream.of(Learner.obstacle(execution, read), learner.obstacle(), progress.obstacle())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return Current.learned(advice, use, progress, execution.options().learn(), obstacle);
  }
}
