package org.vestige;

import android.app.Activity;
import android.os.Bundle;
import java.io.File;
import org.kivy.android.PythonUtil;

/**
 * Starts a service for adb alone (see hook.py). The service itself can't be exported, since it runs
 * whichever Python file its intent names.
 */
public abstract class AdbActivity extends Activity {
    protected abstract void start();

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        // The app may not have been opened since it was installed. If it has, this does nothing.
        File app = new File(PythonUtil.getAppRoot(this));
        PythonUtil.unpackAsset(this, "private", app, true);
        PythonUtil.unpackPyBundle(
                this, getApplicationInfo().nativeLibraryDir + "/libpybundle", app, false);
        start();
        finish();
    }
}
