"""The installation's language, and the translation of the sentences that `ml` writes for users.

Django reads the same catalogue. Since `ml` does not import Django, it uses Python's own reader.
"""

import os
from gettext import translation
from pathlib import Path

LANGUAGE = os.environ.get("MEDIAGENDER_LANGUAGE", "").strip() or "en-gb"
CATALOGUES = Path(__file__).parent / "locale"

_language, _, _region = LANGUAGE.partition("-")
_catalogue = translation("django", CATALOGUES, [f"{_language}_{_region.upper()}"], fallback=True)
gettext, ngettext = _catalogue.gettext, _catalogue.ngettext
