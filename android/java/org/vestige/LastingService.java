package org.vestige;

import android.content.Intent;
import android.os.Binder;
import android.os.IBinder;
import org.kivy.android.PythonService;

/** The base of the app's services. Each ends when its Python does, and can be bound. */
public class LastingService extends PythonService {
    /** PythonService would stop here, when the user clears Recents. */
    @Override
    public void onTaskRemoved(Intent task) {}

    /** Nothing is called through it: see {@link EngineBinding}. */
    @Override
    public IBinder onBind(Intent intent) {
        return new Binder();
    }
}
