"""It only marks films. Their counts change once a person has accepted the repair."""

from collections import defaultdict

from django.db import migrations

from analysis.films.episodes import episode_of
from analysis.films.names import named_path
from analysis.films.parts import FilmFile, stack_of


def offer_repairs(apps, schema_editor):
    films = apps.get_model("analysis", "Movie").objects.filter(size__gt=0, parts=None)
    offered, by_stack = [], defaultdict(list)
    for pk, file, name in films.filter(episode=None).values_list("pk", "file", "file_name"):
        if episode_of(named_path(file, name)):
            offered.append(pk)
        if file and (stack := stack_of(FilmFile(file, name, 0))):
            by_stack[stack].append(pk)
    offered += [pk for parts in by_stack.values() if len(parts) > 1 for pk in parts]
    films.filter(pk__in=offered).update(may_need_repair=True)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0022_repairs")]
    operations = [migrations.RunPython(offer_repairs, migrations.RunPython.noop)]
