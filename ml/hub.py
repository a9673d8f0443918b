"""Pretrained models from the Hugging Face hub."""

from pathlib import Path

import huggingface_hub
from huggingface_hub import constants

# Some mirrors ask for a timeout of years, but the client crashes on one of over 24 days.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)


def fetch(repository: str, commit: str, *names: str) -> Path:
    """The folder that holds these files. Raises OSError if one cannot be had.

    What a commit holds never changes, so nobody is asked about a file that is in the cache. Our
    models are public, so a token that the user has stored is never sent.
    """
    paths = [
        huggingface_hub.hf_hub_download(repository, name, revision=commit, token=False)
        for name in names
    ]
    return Path(paths[0]).parent
