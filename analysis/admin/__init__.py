from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from analysis.admin import annotations, films, runs
from analysis.models import User

__all__ = ["annotations", "films", "runs"]

admin.site.site_header = admin.site.site_title = "MediaGender admin"
admin.site.register(User, UserAdmin)
