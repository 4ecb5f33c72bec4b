package io.dpsub.it.cli;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.dpsub.cli.Dpsub;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** One run of the command, inside the test's JVM. */
public record Invocation(int exitCode, String out, String err) {
  static Invocation of(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode = Dpsub.run(new PrintWriter(out), new PrintWriter(err), args);
    return new Invocation(exitCode, out.toString(), err.toString());
  }

  public static Invocation on(String url, Path stateDir, String command, String... options) {
    Stream<String> common = Stream.of(command, "--url", url, "--state-dir", stateDir.toString());
    return of(Stream.concat(common, Stream.of(options)).toArray(String[]::new));
  }

  JsonObject json() {
    return JsonParser.parseString(out).getAsJsonObject();
  }

  JsonObject query(int index) {
    return json().getAsJsonArray("queries").get(index).getAsJsonObject();
  }
}
