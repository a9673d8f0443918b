import hashlib
import re
import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy


class User(AbstractUser):
    class Role(models.IntegerChoices):
        VIEWER = 1, gettext_lazy("Viewer: sees and exports everything")
        ANNOTATOR = 2, gettext_lazy("Annotator: also adds subtitles, and makes and edits labels")
        MANAGER = (
            3,
            gettext_lazy("Manager: also adds, changes and deletes films, and approves labels"),
        )
        ADMINISTRATOR = 4, gettext_lazy("Administrator: also manages people and allowed folders")

        @property
        def short_name(self) -> str:
            return (
                gettext("Viewer"),
                gettext("Annotator"),
                gettext("Manager"),
                gettext("Administrator"),
            )[self - 1]

    role = models.PositiveSmallIntegerField(gettext_lazy("role"), choices=Role, default=Role.VIEWER)

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A new password ends the tokens, which whoever knew the old one may have made."""
        has_new_password = self.pk and self._password is not None  # type: ignore[attr-defined]
        super().save(*args, **kwargs)
        if has_new_password:
            self.tokens.all().delete()

    def get_absolute_url(self) -> str:
        return reverse("person", args=[self.pk])

    def has_role(self, role: Role) -> bool:
        return self.is_active and self.role >= role

    @property
    def role_name(self) -> str:
        return self.Role(self.role).short_name

    @property
    def is_superuser(self) -> bool:
        """Django's name for the administrator. It is not stored, so it cannot disagree."""
        return self.role == self.Role.ADMINISTRATOR

    @is_superuser.setter
    def is_superuser(self, value: bool) -> None:
        """For Django's `create_user` and `create_superuser`. Anything else sets the role."""
        if value:
            self.role = self.Role.ADMINISTRATOR

    @property
    def can_annotate(self) -> bool:
        return self.has_role(self.Role.ANNOTATOR)

    @property
    def can_manage(self) -> bool:
        return self.has_role(self.Role.MANAGER)

    def has_perm(self, perm: str, obj: object = None) -> bool:
        """The admin's permissions follow from the role."""
        app, action, model = re.split(r"[._]", perm, maxsplit=2)
        if app != "analysis" or model in ("user", "allowedfolder"):
            return self.has_role(self.Role.ADMINISTRATOR)
        return self.can_annotate if action == "view" or model == "annotation" else self.can_manage

    def has_module_perms(self, app_label: str) -> bool:
        return self.can_annotate


class Token(models.Model):
    """Lets a script act as its user. Only a hash is kept, so it is shown just once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        secret = secrets.token_urlsafe(32)
        cls.objects.create(user=user, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def owner_of(cls, secret: str) -> User | None:
        usable = cls.objects.filter(digest=_digest(secret), user__is_active=True)
        if (token := usable.select_related("user").first()) is None:
            return None
        now = timezone.now()
        if not token.last_used or now - token.last_used > timedelta(minutes=1):  # spares writes
            cls.objects.filter(pk=token.pk).update(last_used=now)
        return token.user


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
