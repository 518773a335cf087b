package org.vestige;

import android.app.Activity;
import android.os.Bundle;
import java.io.File;
import java.util.Locale;
import org.kivy.android.PythonUtil;
import org.vestige.app.ServiceWorkload;

/**
 * Starts the bench's workload, for adb alone (see hook.py). The service itself can't be exported,
 * since it runs whichever Python file its intent names.
 */
public class WorkloadActivity extends Activity {
    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        // The app may not have been opened since it was installed. If it has, this does nothing.
        File app = new File(PythonUtil.getAppRoot(this));
        PythonUtil.unpackAsset(this, "private", app, true);
        PythonUtil.unpackPyBundle(
                this, getApplicationInfo().nativeLibraryDir + "/libpybundle", app, false);

        String plan =
                String.format(
                        Locale.ROOT,
                        "{\"results\":\"%s\",\"seconds\":%d,\"profile\":\"%s\",\"asked_at\":%.3f}",
                        new File(getExternalFilesDir(null), "workload.json"),
                        getIntent().getIntExtra("seconds", 0),
                        "gemma".equals(getIntent().getStringExtra("profile")) ? "gemma" : "compact",
                        System.currentTimeMillis() / 1000.0);
        ServiceWorkload.start(this, plan);
        finish();
    }
}
