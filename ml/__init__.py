"""Who speaks when in a film: media -> speech -> fusion -> scoring. Knows nothing of Django."""

import os

# These libraries report to their makers unless told otherwise before they are imported. Every
# process of ours imports them through this package, so this is early enough for all.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
