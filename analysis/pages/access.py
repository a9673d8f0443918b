"""Each view states who may use it. One that states nothing is for managers alone."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from django.urls import URLPattern, URLResolver, get_resolver
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods

from analysis.models import User

VIEWER, ANNOTATOR, MANAGER = User.Role.VIEWER, User.Role.ANNOTATOR, User.Role.MANAGER
ADMINISTRATOR = User.Role.ADMINISTRATOR

type View = Callable[..., Any]


def allow[V: View](**roles: User.Role) -> Callable[[V], V]:
    """`@allow(get=VIEWER, post=MANAGER)` names the view's methods, and the least role for each."""
    by_method = _by_method(roles)

    def decorate(view: V) -> V:
        guarded = require_http_methods(list(by_method))(view)
        guarded.roles = by_method  # type: ignore[attr-defined]
        return guarded

    return decorate


def allow_all[R: (URLPattern, URLResolver)](route: R, **roles: User.Role) -> R:
    """For the views that a library makes, such as the admin's."""
    if isinstance(route, URLResolver):
        for inner in route.url_patterns:
            allow_all(inner, **roles)  # type: ignore[type-var]
    elif not hasattr(route.callback, "__self__"):  # the admin's login is a method, and public
        route.callback.roles = _by_method(roles)  # type: ignore[attr-defined]
    return route


def role_needed(view: View, method: str | None) -> User.Role:
    return getattr(view, "roles", {}).get(method, MANAGER)


def refusal(role: User.Role) -> str:
    return gettext("It takes the role of {role}.").format(role=role.short_name.lower())


def may(user: object, name: str, method: str) -> bool:
    """Whether a control that leads to the route of this name would work for this user."""
    return isinstance(user, User) and user.has_role(role_needed(_views()[name], method))


@cache
def _views() -> dict[str, View]:
    def walk(resolver: URLResolver, prefix: str) -> Iterator[tuple[str, View]]:
        for route in resolver.url_patterns:
            if isinstance(route, URLResolver):
                yield from walk(route, prefix + f"{route.namespace}:" * bool(route.namespace))
            elif route.name:
                yield prefix + route.name, route.callback

    return dict(walk(get_resolver(), ""))


def _by_method(roles: dict[str, User.Role]) -> dict[str, User.Role]:
    head = {"HEAD": roles["get"]} if "get" in roles else {}
    return head | {method.upper(): role for method, role in roles.items()}
