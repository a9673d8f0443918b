from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group

from analysis.models import User

admin.site.unregister(Group)  # roles take their place


@admin.register(User)
class UserAdmin(auth.UserAdmin):
    list_display = ["username", "role", "is_superuser", "is_active", "last_login"]
    list_filter = ["role", "is_active"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name"]}),
        ("Access", {"fields": ["role", "is_active", "is_superuser"]}),
    ]
    add_fieldsets = ((None, {"fields": ("username", "role", "password1", "password2")}),)
