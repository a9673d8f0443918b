"""Settings come from the environment; docs/deployment.md lists them. The defaults are safe."""

import importlib.util
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.utils.csp import CSP

from analysis.bucket import BucketAddress
from mediagender import environment as env
from mediagender.data_folder import IS_CHECKOUT, ROOT, data_folder, secret_key
from ml import translation

DATA_DIR = data_folder()
MEDIA_ROOT = env.read("MEDIAGENDER_MEDIA", env.folder, DATA_DIR / "media").resolve()
BUCKET: BucketAddress | None = env.read("MEDIAGENDER_BUCKET", env.bucket, None)
WORK_DIR = env.read("MEDIAGENDER_WORK", env.folder, DATA_DIR / "work")  # training and benchmarks
DOCS_DIR = ROOT / "docs" if IS_CHECKOUT else ROOT / "mediagender" / "docs"
FONT_FOLDER = DATA_DIR / "fonts"  # for scripts that the fonts of reports lack
SECRET_KEY = env.read("MEDIAGENDER_SECRET_KEY", str, "") or secret_key(DATA_DIR)
DEBUG = env.read("MEDIAGENDER_DEBUG", env.switch, False)
HOSTS: list[str] = env.read("MEDIAGENDER_HOSTS", env.hosts, [])
ALLOWED_HOSTS = [*HOSTS, "localhost", "127.0.0.1", "[::1]"]
ANALYSIS_MEMORY_LIMIT = env.read("MEDIAGENDER_MEMORY_GB", env.amount, 4.0) * 1e9
ANALYSIS_TIME_LIMIT = env.read("MEDIAGENDER_TIME_HOURS", env.amount, 6.0) * 3600

HTTPS = env.read("MEDIAGENDER_HTTPS", env.switch, False)  # through a proxy
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if HTTPS else 0
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "style-src": [CSP.SELF, CSP.UNSAFE_INLINE],  # plotly styles its charts inline,
    "img-src": [CSP.SELF, "data:", "blob:"],  # and draws images for download through these
    "media-src": [CSP.SELF, "blob:"],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

INSTALLED_APPS = [
    "mediagender",
    "analysis",
    "mediagender.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "ninja",  # for its own copy of Swagger UI
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "mediagender.middleware.errors_as_json",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "mediagender.middleware.bearer_tokens",
    "analysis.example.middleware.mark_downloads",
    "django_htmx.middleware.HtmxMiddleware",
    "mediagender.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "mediagender.middleware.explain_wrong_method",
    "analysis.pages.actions.ActOnce",
    "mediagender.middleware.ReadFromSnapshot",
]
ROOT_URLCONF = "mediagender.urls"
WSGI_APPLICATION = "mediagender.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates" if IS_CHECKOUT else ROOT / "mediagender" / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "analysis.templatetags.access",
                "analysis.templatetags.figures",
                "django.templatetags.i18n",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

_sqlite: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "db.sqlite3"}
DATABASES = {"default": env.read("DATABASE_URL", env.database, _sqlite)}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads and then writes fails when another is writing.
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 30,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "analysis.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AXES_ENABLE_ADMIN = False
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # behind a proxy everyone has one address
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600  # s for which an invitation or reset link works
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "library"
# Browsers share cookies between ports, so the usual names would clash with other local sites.
SESSION_COOKIE_NAME = "mediagender_session"
CSRF_COOKIE_NAME = "mediagender_csrf"

DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000_000  # a previewed import travels in its form

LANGUAGE_CODE = translation.LANGUAGE  # one for everybody, since results store sentences
LOCALE_PATHS = [translation.CATALOGUES]
TIME_ZONE = env.read("MEDIAGENDER_TIME_ZONE", env.time_zone, "UTC")
USE_I18N = LANGUAGE_CODE != "en-gb"

# Static files are served from where they are installed, so nothing has to be collected.
_plotly = importlib.util.find_spec("plotly")
assert _plotly and _plotly.origin  # noqa: PT018
STATIC_URL = "static/"
STATICFILES_DIRS = [("plotly", Path(_plotly.origin).parent / "package_data")]
WHITENOISE_USE_FINDERS = True

CELERY_BROKER_URL = env.read("CELERY_BROKER_URL", env.broker, "")
EMBEDDED_QUEUE = None if CELERY_BROKER_URL else DATA_DIR / "queue.sqlite3"
if EMBEDDED_QUEUE:
    CELERY_BROKER_URL = f"sqlite:///{EMBEDDED_QUEUE}"
    CELERY_BROKER_TRANSPORT = "mediagender.embedded_queue:Transport"
else:
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 2,
        "socket_connect_timeout": 2,
        "max_retries": 0,  # for a sender; a worker keeps trying
    }
CELERY_TASK_PUBLISH_RETRY = False  # the sweep sends again
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_TIME_LIMIT = ANALYSIS_TIME_LIMIT + 60  # for a decoder that hangs
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "short"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {
        "handlers": ["console"],
        "level": env.read("MEDIAGENDER_LOG_LEVEL", env.log_level, "WARNING"),
    },
    "loggers": {"django.request": {"level": "ERROR"}},
}
