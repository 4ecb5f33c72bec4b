package io.dpsub.monitor;

import io.dpsub.sql.text.Reason;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's counters and its kill switch. Counting takes no lock. */
public final class Monitor implements DpsubMXBean {
  /** The MBean's name. */
  public static final String NAME = "io.dpsub:type=Driver";

  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final Monitor GLOBAL = new Monitor();

  private final ReasonCounts leftAlone = new ReasonCounts();
  private final ReasonCounts notMeasured = new ReasonCounts();
  private final StatementSavings savings = new StatementSavings();
  private final LongAdder rewritten = new LongAdder();
  private final LongAdder reordered = new LongAdder();
  private final LongAdder trials = new LongAdder();
  private final LongAdder answered = new LongAdder();
  private final LongAdder projected = new LongAdder();
  private final Map<Object, Long> staleProjections = new ConcurrentHashMap<>();
  private final LongAdder overruns = new LongAdder();
  private final LongAdder fallbacks = new LongAdder();
  private final LongAdder planningNanos = new LongAdder();
  private final LongAdder savedNanos = new LongAdder();
  private final LongAdder sideNanos = new LongAdder();
  private final LongAdder rescues = new LongAdder();
  private final LongAdder guardsPassed = new LongAdder();
  private final LongAdder differing = new LongAdder();
  private final LongAdder notReadBack = new LongAdder();
  private volatile String sideObstacle = "";
  private volatile boolean enabled = true;
  private @Nullable ObjectName registeredAs;

  /** The one that every connection of this driver counts in. */
  public static Monitor global() {
    return GLOBAL;
  }

  /** Registers the MBean, once. Starting JMX is slow, so keep it off a caller's thread. */
  public synchronized void register() {
    if (registeredAs != null) {
      return;
    }
    try {
      var server = ManagementFactory.getPlatformMBeanServer();
      var name = new ObjectName(NAME);
      if (server.isRegistered(name)) {
        // Another class loader has a copy of the driver, with a switch of its own.
        name = new ObjectName(NAME + ",copy=" + Integer.toHexString(hashCode()));
      }
      registeredAs = server.registerMBean(this, name).getObjectName();
    } catch (JMException | SecurityException e) {
      LOG.warn("The MBean could not be registered: {}", e.toString());
    }
  }

  /** Removes the MBean, which would otherwise keep the driver's class loader alive. */
  public synchronized void unregister() {
    if (registeredAs == null) {
      return;
    }
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(registeredAs);
    } catch (JMException e) {
      LOG.debug("The MBean could not be removed: {}", e.toString());
    }
    registeredAs = null;
  }

  public void countLeftAlone(Reason reason) {
    leftAlone.add(reason);
  }

  public void countRewritten(boolean inAnotherOrder) {
    rewritten.increment();
    if (inAnotherOrder) {
      reordered.increment();
    }
  }

  public void countAnswered() {
    answered.increment();
  }

  public void countAnsweredByProjection() {
    projected.increment();
  }

  public void noteStaleProjections(Object table, long count) {
    staleProjections.compute(table, (same, before) -> count == 0 ? null : count);
  }

  public void countTrial(boolean overran) {
    trials.increment();
    overruns.add(overran ? 1 : 0);
  }

  public void countMeasurement(long nanos) {
    sideNanos.add(nanos);
    sideObstacle = "";
  }

  public void countNotMeasured(Reason why) {
    notMeasured.add(why);
    sideObstacle = why.name() + ": " + why.description();
  }

  public void countRescue() {
    rescues.increment();
  }

  public void countGuardPassed() {
    guardsPassed.increment();
  }

  public void countDifferingAnswer() {
    differing.increment();
  }

  public void countNotReadBack() {
    notReadBack.increment();
  }

  public void countFallback() {
    fallbacks.increment();
  }

  public void addPlanningTime(long nanos) {
    planningNanos.add(nanos);
  }

  public void addTimeSaved(String statementDigest, long nanos) {
    savedNanos.add(nanos);
    savings.add(statementDigest, nanos);
  }

  StatementSavings savings() {
    return savings;
  }

  @Override
  public long getSeen() {
    return getRewritten() + getLeftAlone();
  }

  @Override
  public long getRewritten() {
    return rewritten.sum();
  }

  @Override
  public long getReordered() {
    return reordered.sum();
  }

  @Override
  public long getLeftAlone() {
    return leftAlone.total();
  }

  @Override
  public Map<String, Long> getLeftAloneByReason() {
    return leftAlone.byName();
  }

  @Override
  public long getTrials() {
    return trials.sum();
  }

  @Override
  public long getAnsweredByRewrite() {
    return answered.sum();
  }

  @Override
  public long getAnsweredByProjection() {
    return projected.sum();
  }

  @Override
  public long getStaleProjections() {
    return staleProjections.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public long getTrialsOverrun() {
    return overruns.sum();
  }

  @Override
  public long getFallbacks() {
    return fallbacks.sum();
  }

  @Override
  public double getPlanningMillis() {
    return planningNanos.sum() / 1e6;
  }

  @Override
  public double getTimeSavedMillis() {
    return savedNanos.sum() / 1e6;
  }

  @Override
  public double getSideConnectionMillis() {
    return sideNanos.sum() / 1e6;
  }

  @Override
  public String getSideConnectionObstacle() {
    return sideObstacle;
  }

  @Override
  public Map<String, Long> getNotMeasuredByReason() {
    return notMeasured.byName();
  }

  @Override
  public long getRescues() {
    return rescues.sum();
  }

  @Override
  public long getGuardsPassed() {
    return guardsPassed.sum();
  }

  @Override
  public long getDifferingAnswers() {
    return differing.sum();
  }

  @Override
  public long getPlansNotReadBack() {
    return notReadBack.sum();
  }

  @Override
  public boolean isEnabled() {
    return enabled;
  }

  @Override
  public void setEnabled(boolean enabled) {
    this.enabled = enabled;
    LOG.info("Rewriting was turned {}", enabled ? "on" : "off");
  }
}
