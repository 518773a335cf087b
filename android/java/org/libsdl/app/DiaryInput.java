package org.libsdl.app;

import android.content.Context;
import android.text.InputType;
import android.view.KeyEvent;
import android.view.View;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;
import android.view.inputmethod.InputMethodManager;

/**
 * The unseen view that the soft keyboard types into. It is in SDL's package to extend SDL's own.
 *
 * <p>SDL keeps a copy of what the keyboard has typed, and turns a correction of that copy into
 * backspaces and new text at Kivy's cursor. That is right only while the copy is the text just
 * before the cursor. So Backspace is applied to the copy here, and Python calls {@link #reset} when
 * anything else moves the cursor or changes the text.
 */
public class DiaryInput extends DummyEdit {
    private volatile boolean multiline;

    private DiaryInput(Context context) {
        super(context);
    }

    /** Takes the place of the view that SDL would make when the keyboard is first shown. */
    public static void install(Context context) {
        if (SDLActivity.mLayout != null) { // null if a library didn't load, which SDL reports
            SDLActivity.mTextEdit = new DiaryInput(context);
            SDLActivity.mTextEdit.setVisibility(View.GONE);
            SDLActivity.mLayout.addView(SDLActivity.mTextEdit);
        }
    }

    /** Makes the keyboard forget what it has typed. A multiline one has Return in place of Done. */
    public static void reset(boolean multiline) {
        DiaryInput view = (DiaryInput) SDLActivity.mTextEdit;
        view.multiline = multiline;
        Object keyboard = view.getContext().getSystemService(Context.INPUT_METHOD_SERVICE);
        view.post(() -> ((InputMethodManager) keyboard).restartInput(view));
    }

    @Override
    public InputConnection onCreateInputConnection(EditorInfo about) {
        InputConnection connection = super.onCreateInputConnection(about);
        about.imeOptions |= EditorInfo.IME_FLAG_NO_PERSONALIZED_LEARNING;
        about.inputType |= multiline ? InputType.TYPE_TEXT_FLAG_MULTI_LINE : 0;
        return connection;
    }

    @Override
    public boolean onKey(View view, int code, KeyEvent event) {
        SDLInputConnection copy = (SDLInputConnection) ic;
        boolean backspace = code == KeyEvent.KEYCODE_DEL && event.getAction() == KeyEvent.ACTION_DOWN;
        if (!backspace || copy == null || copy.getEditable().length() == 0) {
            return super.onKey(view, code, event);
        }
        String text = copy.getEditable().toString();
        copy.getEditable().delete(text.offsetByCodePoints(text.length(), -1), text.length());
        copy.updateText(); // which sends Kivy the backspace
        return true;
    }
}
