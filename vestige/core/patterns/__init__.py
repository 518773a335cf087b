"""What keeps happening: counting, the test against chance, lifecycle and callouts."""
