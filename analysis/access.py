"""Who may use which route. A route that is not named here is for managers alone."""

from analysis.models import User

_READ = """
    library limits queue status film film-status film-player film-media film-preview film-peaks
    film-picture film-segments film-report film-labels film-evaluation evaluation labels
    labels-export labels-compare subtitle dashboard-overview dashboard-trend dashboard-groups
    dashboard-periods export report api:api-root api:openapi-view api:openapi-json api:films
    api:film api:segments
    checks check study systems adaptation film-systems
"""
_OWN_ACCOUNT = "logout password tokens"
_LABEL = """
    workbench labels labels-rows labels-import labels-start labels-combine labels-compare
    film-correct subtitle subtitle-add
    check-new check-listen film-check
"""


def role_needed(route: str, method: str | None) -> User.Role:
    reads = method in ("GET", "HEAD")
    if route in _OWN_ACCOUNT.split() or (reads and route in _READ.split()):
        return User.Role.VIEWER
    # Within the admin, `User.has_perm` decides.
    if route in _LABEL.split() or route.startswith("admin:"):
        return User.Role.ANNOTATOR
    return User.Role.MANAGER
