from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0006_administrator_role")]

    operations = [
        migrations.AlterField(
            model_name="user",
            name="role",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (1, "Viewer: sees and exports everything"),
                    (2, "Annotator: also adds subtitles, and makes and edits labels"),
                    (3, "Manager: also adds, changes and deletes films, and approves labels"),
                    (4, "Administrator: also manages people and allowed folders"),
                ],
                default=1,
            ),
        ),
        migrations.RemoveField(model_name="user", name="is_superuser"),
        migrations.AddField(
            model_name="token", name="last_used", field=models.DateTimeField(null=True)
        ),
    ]
