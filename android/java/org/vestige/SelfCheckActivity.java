package org.vestige;

import org.vestige.app.ServiceCheck;

/** Starts the self-check. With no socket named, it reports only to the log. */
public class SelfCheckActivity extends AdbActivity {
    @Override
    protected void start() {
        ServiceCheck.start(this, "");
    }
}
