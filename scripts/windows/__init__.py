"""The installer for Windows, and its proof under Wine."""
