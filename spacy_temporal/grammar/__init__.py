"""What the dependency parse says of a clause: its verb, its tense and whether it is fact."""
