from django.http import HttpRequest
from django.views.decorators.http import require_http_methods

from analysis.models import User

form_page = require_http_methods(["GET", "HEAD", "POST"])


def signed_in(request: HttpRequest) -> User:
    """The user of a request that the login middleware has let through."""
    assert isinstance(request.user, User)
    return request.user
