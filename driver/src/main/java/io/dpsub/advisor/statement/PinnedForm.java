package io.dpsub.advisor.statement;

import io.dpsub.optimizer.Form;
import io.dpsub.pin.Pin;

/** A form, with what makes a session's server keep to it. */
public record PinnedForm(Form form, Pin pin) {}
