"""What a system's file says about itself, beside its weights."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open

from ml.errors import InputError
from ml.records import from_mapping
from ml.speech.segmenter import Segmenter
from ml.translation import gettext

FORMAT = 1
# An encoder's name stands for its weights, its layers, its spectrum and its windows together.
# Change any of them, and it needs a new name.
WHISPER_TINY = "whisper-tiny-7ebd0e69/4-layers/80-mels/256-frames"
ENCODERS = (WHISPER_TINY,)


@dataclass(frozen=True)
class SystemFile:
    """The defaults are those of the first format, whose files need not state them."""

    segmenter: Segmenter
    encoder: str = WHISPER_TINY  # whose features the weights were trained on
    columns: tuple[str, ...] = ("speech", "singing", "female")  # of `Frames`, as it gives them
    format: int = FORMAT

    def metadata(self) -> dict[str, str]:
        return {name: json.dumps(value) for name, value in asdict(self).items()}

    @classmethod
    def read(cls, path: Path) -> SystemFile:
        """Refuses a file that needs anything but what is here, as its output would be noise."""
        try:
            with safe_open(path, "np") as file:
                stated = {key: json.loads(text) for key, text in (file.metadata() or {}).items()}
            stated["segmenter"] = from_mapping(Segmenter, stated["segmenter"])
        except (OSError, SafetensorError, KeyError, ValueError) as error:
            raise InputError(
                gettext("{path} is not a file of weights that MediaGender wrote.").format(path=path)
            ) from error
        found = from_mapping(cls, stated)
        if found.format != FORMAT:
            raise InputError(
                gettext("{name} was written by a newer version of MediaGender.").format(
                    name=path.name
                )
            )
        if found.encoder not in ENCODERS:
            raise InputError(
                gettext(
                    "{name} was trained on the encoder {encoder}, which this version of "
                    "MediaGender does not have. Train the system again."
                ).format(name=path.name, encoder=found.encoder)
            )
        if lacking := {"speech", "female"} - set(found.columns):
            raise InputError(
                gettext("{name} has no output for {column}.").format(
                    name=path.name, column=min(lacking)
                )
            )
        return found
