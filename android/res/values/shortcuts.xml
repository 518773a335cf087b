<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="shortcut_record">Record</string>
</resources>
