"""Training the paper's four baselines from scratch."""
