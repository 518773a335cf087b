"""What keeps happening: counting, identity, lifecycle and callouts."""
