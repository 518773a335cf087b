package org.vestige;

import java.io.File;
import java.util.Locale;
import org.vestige.app.ServiceWorkload;

/** Starts the bench's workload. */
public class WorkloadActivity extends AdbActivity {
    @Override
    protected void start() {
        String plan =
                String.format(
                        Locale.ROOT,
                        "{\"results\":\"%s\",\"seconds\":%d,\"profile\":\"%s\",\"asked_at\":%.3f}",
                        new File(getExternalFilesDir(null), "workload.json"),
                        getIntent().getIntExtra("seconds", 0),
                        "gemma".equals(getIntent().getStringExtra("profile")) ? "gemma" : "compact",
                        System.currentTimeMillis() / 1000.0);
        ServiceWorkload.start(this, plan);
    }
}
