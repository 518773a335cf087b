package org.vestige;

import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.ServiceConnection;
import android.os.IBinder;
import org.vestige.app.ServiceEngine;

/**
 * While it is bound, Android schedules the engine as it does the app in view.
 *
 * <p>Without BIND_AUTO_CREATE, it neither starts the service nor keeps it from ending.
 */
class EngineBinding implements ServiceConnection {
    private final Context context;

    EngineBinding(Context context) {
        this.context = context;
    }

    void bind() {
        context.bindService(new Intent(context, ServiceEngine.class), this, Context.BIND_IMPORTANT);
    }

    void unbind() {
        context.unbindService(this);
    }

    /** The service has ended, and the next one needs a binding of its own. */
    @Override
    public void onBindingDied(ComponentName service) {
        unbind();
        bind();
    }

    @Override
    public void onServiceConnected(ComponentName service, IBinder binder) {}

    @Override
    public void onServiceDisconnected(ComponentName service) {}
}
