"""Which time each event hangs on."""
