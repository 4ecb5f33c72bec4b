package io.dpsub.it.plans;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.cli.Dpsub;
import io.dpsub.cli.console.Server;
import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.it.server.TestRole;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs commands against one store of one login, inside the test's JVM. */
public record PlansRun(DatabaseAccess login, String store) {
  public static final String TABLE = "table:dpsub.plans";

  public static PlansRun onTable(DatabaseAccess login) {
    return new PlansRun(login, TABLE);
  }

  public static PlansRun onFiles(DatabaseAccess login) {
    return new PlansRun(login, "files");
  }

  /** What a {@code plans} command that succeeds prints. */
  public String plans(String... words) {
    return run(0, "plans", words);
  }

  public String run(int exitCode, String command, String... words) {
    List<String> args = new ArrayList<>(List.of(command, "--url", login.url(), "--store", store));
    args.addAll(List.of("--state-dir", login.stateDir().toString()));
    args.addAll(List.of(words));
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    assertThat(Dpsub.run(out, out, args.toArray(String[]::new))).as("%s", text).isEqualTo(exitCode);
    return text.toString();
  }

  /** Runs the grants that {@code init} prints. */
  public void admit(TestRole role) throws SQLException {
    for (String grant : plans("init").lines().filter(line -> line.contains("GRANT")).toList()) {
      login.execute(grant.replace("APP_LOGIN", role.name()));
    }
  }

  public PlanStore open() {
    return Server.of(login.url(), Map.of())
        .with("dpsub.store", store)
        .with("dpsub.stateDir", login.stateDir().toString())
        .store();
  }
}
