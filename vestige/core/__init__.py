"""The rules, as pure functions of plain values: no clock, disk, model or task."""
