"""The systems that ship, and those in a file that `train` wrote."""

from pathlib import Path

from safetensors import safe_open

from ml.baselines.system import PaperSystem
from ml.fusion.settings import Method
from ml.speech.system import DEFAULT, System
from ml.speech.system_file import SystemFile
from ml.translation import gettext

_PAPERS = Path(__file__).parent / "baselines" / "weights"

KUMAR = PaperSystem(
    "kumar2016",
    _PAPERS / "kumar2016.safetensors",
    gettext("The method of Kumar and others (2016), in which all tracks vote, for comparison"),
)
HEBBAR = PaperSystem(
    "hebbar2018",
    _PAPERS / "hebbar2018.safetensors",
    gettext("The method of Hebbar and others (2018), which uses one track, for comparison"),
)
SYSTEMS: dict[str, System] = {system.name: system for system in (DEFAULT, KUMAR, HEBBAR)}


def usual_method(system_name: str) -> Method:
    """How a system's channels are fused unless the user chooses: as its paper does."""
    papers = {KUMAR.name: Method.EVERYTHING, HEBBAR.name: Method.ORIGINAL_MONO}
    return papers.get(system_name, Method.ANCHORED)


def from_file(path: Path) -> System:
    """Named after its design. Its hash tells it from the shipped system of that name."""
    SystemFile.read(path)
    with safe_open(path, "np") as file:
        names = file.keys()
    if "gender.means" in names:
        return PaperSystem(KUMAR.name, path)
    if any(name.startswith("detector.") for name in names):
        return PaperSystem(HEBBAR.name, path)
    return System(DEFAULT.name, path)
