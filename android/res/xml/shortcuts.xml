<?xml version="1.0" encoding="utf-8"?>
<shortcuts xmlns:android="http://schemas.android.com/apk/res/android">
    <shortcut
        android:shortcutId="record"
        android:icon="@drawable/record"
        android:shortcutShortLabel="@string/shortcut_record">
        <intent
            android:action="android.intent.action.MAIN"
            android:targetPackage="org.vestige.app"
            android:targetClass="org.vestige.RecordActivity" />
    </shortcut>
</shortcuts>
