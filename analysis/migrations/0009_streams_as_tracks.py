from typing import Any

from django.db import migrations


def mark_as_read_by_stream(apps: Any, schema_editor: Any) -> None:
    """Until now each stream was one track."""
    tracks = apps.get_model("analysis", "AudioTrack").objects
    for index in set(tracks.values_list("index", flat=True)):
        tracks.filter(index=index).update(sources=[[index, None]])
    apps.get_model("analysis", "Analysis").objects.update(is_misread=None)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0008_tracks_and_readings")]

    operations = [migrations.RunPython(mark_as_read_by_stream, migrations.RunPython.noop)]
