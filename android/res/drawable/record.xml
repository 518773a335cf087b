<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp" android:height="48dp"
    android:viewportWidth="48" android:viewportHeight="48">
    <path android:fillColor="#a9cfc8" android:pathData="M2,24 a22,22 0 1,0 44,0 a22,22 0 1,0 -44,0 z" />
    <path android:fillColor="#0e1113" android:pathData="M20,17 a4,4 0 0,1 8,0 v7 a4,4 0 0,1 -8,0 z" />
    <path android:strokeColor="#0e1113" android:strokeWidth="2" android:strokeLineCap="round"
        android:pathData="M16.5,24 a7.5,7.5 0 0,0 15,0 M24,31.5 v4" />
</vector>
