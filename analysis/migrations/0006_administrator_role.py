from typing import Any

from django.db import migrations


def name_the_administrators(apps: Any, schema_editor: Any) -> None:
    apps.get_model("analysis", "User").objects.filter(is_superuser=True).update(role=4)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0005_drop_old_job_fields")]

    operations = [migrations.RunPython(name_the_administrators, migrations.RunPython.noop)]
