"""What the trainable components share: the pipe, its model and span tagging."""
