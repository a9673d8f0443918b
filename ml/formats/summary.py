from dataclasses import asdict
from typing import Any

from ml.fusion.fuse import Fusion


def summary(fusion: Fusion) -> dict[str, Any]:
    """A result's figures, ready for JSON."""
    return {
        "duration": fusion.duration,
        "female_share": fusion.totals.female_share,
        **asdict(fusion.totals),
        "original_track": fusion.original,
        "original_share": fusion.original_totals.female_share,
        "cut_short": fusion.cut_short,
        "warnings": fusion.warnings,
        "channels": [
            {
                **asdict(report.channel),
                "used": report.used,
                "reason": report.reason,
                "offset": report.offset,
                "female_share": report.totals.female_share,
                "female_seconds": report.totals.female_seconds,
                "male_seconds": report.totals.male_seconds,
                "agreement": report.agreement,
                "warnings": report.warnings,
            }
            for report in fusion.channels
        ],
    }
