package io.dpsub.it.apps;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.math3.stat.StatUtils;

/** The times and answers of one call on one engine. */
final class CallRuns {
  private final CamundaCall call;
  private final Camunda camunda;
  private final List<Double> millis = new ArrayList<>();
  private final Set<CamundaCall.Answer> answers = new HashSet<>();

  CallRuns(CamundaCall call, Camunda camunda) {
    this.call = call;
    this.camunda = camunda;
  }

  void run() {
    long start = System.nanoTime();
    CamundaCall.Answer answer = call.askOf(camunda);
    millis.add((System.nanoTime() - start) / 1e6);
    answers.add(answer);
  }

  double medianOfLast(int runs) {
    return StatUtils.percentile(
        millis.stream().skip(Math.max(0, millis.size() - runs)).mapToDouble(each -> each).toArray(),
        50);
  }

  /** Of all runs. A page that cuts through a tie can have several, even through pgjdbc. */
  Set<CamundaCall.Answer> answers() {
    return answers;
  }
}
