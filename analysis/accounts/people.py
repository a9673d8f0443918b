"""Changes to accounts. None may leave the site without an administrator who can sign in."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext

from analysis.models import User
from ml.errors import InputError


@contextmanager
def keeping_an_administrator() -> Iterator[None]:
    administrators = User.objects.filter(role=User.Role.ADMINISTRATOR, is_active=True)
    with transaction.atomic():
        list(administrators.select_for_update().order_by("pk"))  # two may step down at once
        yield
        if not any(person.has_usable_password() for person in administrators.all()):
            raise InputError(
                gettext(
                    "That would leave no administrator who can sign in. Make someone "
                    "else an administrator first."
                )
            )


def reset_password(person: User) -> None:
    """Ends their password, sessions, tokens and earlier links."""
    person.set_unusable_password()
    person.save(update_fields=["password"])
    person.tokens.all().delete()


def revoke(person: User, token_id: str) -> None:
    if token_id.isdecimal():
        person.tokens.filter(pk=int(token_id[:20])).delete()


def password_path(person: User) -> str:
    """Where someone who has no password chooses one. It stops working once they have."""
    if person.has_usable_password() or not person.is_active:
        return ""
    key = urlsafe_base64_encode(str(person.pk).encode())
    return reverse("choose-password", args=[key, default_token_generator.make_token(person)])
