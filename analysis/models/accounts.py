import hashlib
import re
import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A superuser is the administrator: a manager who also looks after accounts and folders."""

    class Role(models.IntegerChoices):
        VIEWER = 1, "Viewer: sees and exports everything"
        ANNOTATOR = 2, "Annotator: also adds subtitles, and makes and edits labels"
        MANAGER = 3, "Manager: also adds, changes and deletes films, and approves labels"

    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VIEWER)

    def has_role(self, role: Role) -> bool:
        return self.is_active and (self.is_superuser or self.role >= role)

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
            return self.is_active and self.is_superuser
        return self.can_annotate if action == "view" or model == "annotation" else self.can_manage

    def has_module_perms(self, app_label: str) -> bool:
        return self.can_annotate


class Token(models.Model):
    """Lets a script act as its user. Only a hash is kept, so it is shown just once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        secret = secrets.token_urlsafe(32)
        cls.objects.create(user=user, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def owner_of(cls, secret: str) -> User | None:
        return User.objects.filter(tokens__digest=_digest(secret), is_active=True).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
