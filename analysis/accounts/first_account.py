"""There is no default password: whoever can read the server's terminal makes the first account."""

from django.urls import reverse
from django.utils.crypto import salted_hmac

from analysis.models import User


def setup_path() -> str | None:
    """None once any account exists, which is what makes the link work only once."""
    if User.objects.exists():
        return None
    token = salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]
    return reverse("first-account", args=[token])
