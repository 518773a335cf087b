<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="24dp" android:height="24dp"
    android:viewportWidth="100" android:viewportHeight="100">
    <path android:fillColor="#ffffff" android:pathData="
        M31,16 a7,8.5 0 1,0 14,0 a7,8.5 0 1,0 -14,0 z
        M48,15 a4.5,5.5 0 1,0 9,0 a4.5,5.5 0 1,0 -9,0 z
        M59,20 a4,5 0 1,0 8,0 a4,5 0 1,0 -8,0 z
        M67,29 a3.5,4 0 1,0 7,0 a3.5,4 0 1,0 -7,0 z
        M32,39 C32,24 69,26 69,46 C69,58 64,70 62,82 C60,97 40,97 40,82
        C40,72 50,66 48,56 C46,49 32,50 32,39 z" />
</vector>
