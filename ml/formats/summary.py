from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ml.pipeline import Outcome


def summary(fusion: Outcome) -> dict[str, Any]:
    """A result's figures, ready for JSON."""
    return {
        "duration": fusion.duration,
        "female_share": fusion.totals.female_share,
        **asdict(fusion.totals),
        "original_track": fusion.original,
        "original_share": fusion.original_totals.female_share,
        "reading": fusion.reading,
        "voices": None
        if fusion.why_no_voices
        else len({s.voice for s in fusion.segments} - {None}),
        "why_no_voices": fusion.why_no_voices,
        "rival_tracks": fusion.rivals,
        "cut_short": fusion.cut_short,
        "warnings": fusion.warnings,
        "channels": [
            {
                **asdict(report.channel),
                "used": report.used,
                "reason": report.reason,
                "offset": report.offset,
                "female_share": report.totals and report.totals.female_share,
                "female_seconds": report.totals and report.totals.female_seconds,
                "male_seconds": report.totals and report.totals.male_seconds,
                "agreement": report.agreement,
                "warnings": report.warnings,
            }
            for report in fusion.channels
            if not report.is_alternative
        ],
    }
