"""Stored frames gain their format's number and their columns' names."""

import io
import zlib

import numpy as np
from django.db import migrations, models


def name_the_columns(apps, schema_editor):
    channels = apps.get_model("analysis", "ChannelResult").objects
    for pk in list(channels.values_list("pk", flat=True)):
        row = channels.filter(pk=pk)
        steps = np.frombuffer(zlib.decompress(row.get().frames), np.int8).reshape(-1, 3)
        stored = io.BytesIO()
        columns = ["speech", "singing", "female"]
        np.savez_compressed(stored, format=1, columns=columns, steps=steps.T)
        row.update(frames=stored.getvalue())


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]
    operations = [
        migrations.RunPython(name_the_columns, migrations.RunPython.noop),
        migrations.AlterField(
            "channelresult",
            "frames",
            models.BinaryField(help_text="`ml.speech.frames.Frames.to_bytes`"),
        ),
        migrations.AlterField(
            "result",
            "stratum_seconds",
            models.JSONField(help_text="In the order of `ml.sampling.design.STRATA`."),
        ),
    ]
