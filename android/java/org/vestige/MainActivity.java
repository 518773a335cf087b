package org.vestige;

import static android.hardware.biometrics.BiometricManager.Authenticators.BIOMETRIC_WEAK;
import static android.hardware.biometrics.BiometricManager.Authenticators.DEVICE_CREDENTIAL;

import android.content.Intent;
import android.hardware.biometrics.BiometricPrompt;
import android.os.Bundle;
import android.os.CancellationSignal;
import android.view.View;
import android.view.WindowInsets;
import android.view.WindowManager;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.kivy.android.PythonActivity;
import org.libsdl.app.DiaryInput;

/** The app's window. What Android answers by a callback, Python gets as a future. */
public class MainActivity extends PythonActivity {
    /** Not an extra on the intent, which any app could send. */
    static final AtomicBoolean shortcut = new AtomicBoolean();

    private static final int REQUEST = 7;

    private final EngineBinding engine = new EngineBinding(this);
    private volatile CompletableFuture<Void> asking = new CompletableFuture<>();
    private volatile CompletableFuture<String> picking = new CompletableFuture<>();

    @Override
    protected void onCreate(Bundle saved) {
        // Given org.kivy.LAUNCH, PythonActivity would run code from a path that the sender names.
        setIntent(new Intent(Intent.ACTION_MAIN));
        getWindow().addFlags(WindowManager.LayoutParams.FLAG_SECURE);
        super.onCreate(saved);
    }

    @Override
    protected void finishLoad() {
        super.finishLoad();
        DiaryInput.install(this);
    }

    @Override
    protected void onStart() {
        super.onStart();
        engine.bind();
    }

    @Override
    protected void onStop() {
        engine.unbind();
        shortcut.set(false); // or a later visit would begin with the microphone on
        super.onStop();
    }

    public boolean takeShortcut() {
        return shortcut.getAndSet(false);
    }

    /** How many pixels of the app lie under the soft keyboard. Kivy always says none. */
    public int underKeyboard() {
        View window = getWindow().getDecorView();
        WindowInsets insets = window.getRootWindowInsets();
        if (insets == null) {
            return 0;
        }
        int keyboardTop = window.getHeight() - insets.getInsets(WindowInsets.Type.ime()).bottom;
        int[] corner = new int[2];
        getSurface().getLocationInWindow(corner);
        return Math.max(corner[1] + getSurface().getHeight() - keyboardTop, 0);
    }

    public void resetKeyboard(boolean multiline) {
        DiaryInput.reset(multiline);
    }

    public Future<Void> ask(String[] permissions) {
        asking.complete(null);
        asking = new CompletableFuture<>();
        runOnUiThread(() -> requestPermissions(permissions, REQUEST));
        return asking;
    }

    @Override
    public void onRequestPermissionsResult(int request, String[] permissions, int[] grants) {
        super.onRequestPermissionsResult(request, permissions, grants);
        asking.complete(null);
    }

    public Future<String> pick(Intent intent) {
        picking.complete(null);
        picking = new CompletableFuture<>();
        runOnUiThread(() -> startActivityForResult(intent, REQUEST));
        return picking;
    }

    @Override
    protected void onActivityResult(int request, int result, Intent data) {
        super.onActivityResult(request, result, data);
        picking.complete(result == RESULT_OK && data != null ? data.getDataString() : null);
    }

    public void share(String path) {
        startActivity(SharedFiles.sheetFor(this, path));
    }

    public Future<Boolean> unlock(String title) {
        CompletableFuture<Boolean> passed = new CompletableFuture<>();
        BiometricPrompt.AuthenticationCallback callback =
                new BiometricPrompt.AuthenticationCallback() {
                    @Override
                    public void onAuthenticationSucceeded(BiometricPrompt.AuthenticationResult how) {
                        passed.complete(true);
                    }

                    @Override
                    public void onAuthenticationError(int code, CharSequence why) {
                        passed.complete(false);
                    }
                };
        new BiometricPrompt.Builder(this)
                .setTitle(title)
                .setAllowedAuthenticators(BIOMETRIC_WEAK | DEVICE_CREDENTIAL)
                .build()
                .authenticate(new CancellationSignal(), getMainExecutor(), callback);
        return passed;
    }
}
