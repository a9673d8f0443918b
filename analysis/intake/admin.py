from django.contrib import admin

from analysis.models import AllowedFolder


@admin.register(AllowedFolder)
class AllowedFolderAdmin(admin.ModelAdmin):
    pass
