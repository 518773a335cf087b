package org.vestige;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;

/** The launcher's shortcut. It isn't exported, so no other app can start the microphone. */
public class RecordActivity extends Activity {
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        MainActivity.shortcut.set(true);
        startActivity(new Intent(this, MainActivity.class).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
        finish();
    }
}
