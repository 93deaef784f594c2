"""These tests run the Windows installer, and only when SCALELAB_SETUP holds its path.

They replace and remove the user's own ScaleLab, so they are for a machine that is thrown away.
"""

import os

collect_ignore_glob = [] if os.environ.get("SCALELAB_SETUP") else ["*"]
