"""The Method panel."""
