"""Order across a whole document."""
