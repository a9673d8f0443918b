"""From a track's loudspeaker signals to the channels that the model hears."""

import numpy as np
from av import AudioLayout

from ml.arrays import Floats
from ml.channels import Mix

# PCM tracks name no speakers; broadcast and cinema files keep them in this order.
USUAL_ORDER = {
    1: ("FC",),
    2: ("FL", "FR"),
    5: ("FL", "FR", "FC", "SL", "SR"),
    6: ("FL", "FR", "FC", "LFE", "SL", "SR"),
    8: ("FL", "FR", "FC", "LFE", "BL", "BR", "SL", "SR"),
}
# ITU-R BS.775's mono downmix; any other speaker is a surround.
_GAINS = {"FC": 1.0, "FL": 0.707, "FR": 0.707, "LFE": 0.0}
_SURROUND_GAIN = 0.5


def speakers_of(layout: AudioLayout) -> tuple[str, ...]:
    names = tuple(channel.name for channel in layout.channels)
    return USUAL_ORDER.get(len(names), names) if "NONE" in names else names


def has_centre(speakers: tuple[str, ...]) -> bool:
    return "FC" in speakers and len(speakers) > 2


class Mixer:
    """Mixes one track, block by block, and notices when its two sides are out of phase."""

    def __init__(self) -> None:
        self._recent_correlation = 0.0

    def mix(self, signals: Floats, speakers: tuple[str, ...], mix: Mix) -> Floats:
        """`signals` is (speakers, samples). A stretch with no centre gives its mono mix."""
        if mix is Mix.CENTRE and has_centre(speakers):
            return signals[speakers.index("FC")]
        gains = np.array([_GAINS.get(name, _SURROUND_GAIN) for name in speakers], np.float32)
        if {"FL", "FR"} <= set(speakers):
            right = speakers.index("FR")
            if self._out_of_phase(signals[speakers.index("FL")], signals[right]):
                gains[right] *= -1
        # Not a matrix product, whose idle threads would spin on the cores that run the model.
        return np.einsum("s,sn->n", gains / max(1, np.abs(gains).sum()), signals)

    def _out_of_phase(self, left: Floats, right: Floats) -> bool:
        energy = float(left @ left + right @ right)
        if energy == 0:
            return False
        correlation = 2 * float(left @ right) / energy
        # A wiring fault lasts. A passing wide effect must not cancel the dialogue under it.
        self._recent_correlation += 0.1 * (correlation - self._recent_correlation)
        return correlation < -0.9 or (correlation < 0 and self._recent_correlation < -0.15)
