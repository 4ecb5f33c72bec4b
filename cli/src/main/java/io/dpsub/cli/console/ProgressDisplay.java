package io.dpsub.cli.console;

import io.dpsub.workbench.ProgressListener;
import java.io.Console;
import java.io.PrintWriter;
import java.util.Objects;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on the terminal's last line. It leaves nothing behind. */
public final class ProgressDisplay implements ProgressListener, AutoCloseable {
  private static final int WIDTH = 79;
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter out;
  private final PrintWriter err;
  private final @Nullable ProgressBar bar;
  private String shown = "";
  private boolean closed;

  ProgressDisplay(String task, long total, PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
    this.bar =
        !onTerminal()
            ? null
            : new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(total)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(500)
                .continuousUpdate()
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                .build();
  }

  /** From Java 22 there may be a console without a terminal, and a method that tells. */
  private static boolean onTerminal() {
    Console console = System.console();
    try {
      return Runtime.version().feature() < 22
          ? Objects.nonNull(console)
          : Objects.nonNull(console)
              && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Console.isTerminal is missing", e);
    }
  }

  @Override
  public void step() {
    if (bar != null) {
      bar.step();
    }
  }

  @Override
  public void stepTo(long done) {
    if (bar != null) {
      bar.stepTo(done);
    }
  }

  /** Names what is being worked on. */
  @Override
  public void working(String item) {
    if (bar != null) {
      bar.setExtraMessage(TextTable.printable(item));
    }
  }

  /** Prints a line of the result above the bar. */
  public void println(String line) {
    print(out, line);
  }

  /** Prints a remark above the bar, which also shows where there is no terminal. */
  public void note(String line) {
    print(err, line);
  }

  private synchronized void print(PrintWriter to, String line) {
    String last = shown;
    draw("");
    to.println(line);
    draw(last);
  }

  private synchronized void draw(String line) {
    if (bar != null && !closed) {
      shown = line;
      err.print(ERASE_LINE + line);
      err.flush();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      draw("");
      closed = true;
    }
    if (bar != null) {
      bar.close();
    }
  }
}
