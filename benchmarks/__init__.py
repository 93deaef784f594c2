"""ScaleLab beside its rivals, on generated data. docs/performance.md holds the results."""
