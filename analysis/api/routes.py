from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError

from analysis.api import figures, films, jobs, labels, reports
from analysis.api.common import Token
from analysis.intake.uploads import UploadError
from ml.errors import InputError

api = NinjaAPI(title="MediaGender", version="1", auth=Token(), urls_namespace="api")
for feature in (films, labels, figures, reports, jobs):
    api.add_router("", feature.router)


@api.exception_handler(UploadError)
@api.exception_handler(InputError)
def refuse(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(
        request, {"detail": str(error)}, status=getattr(error, "status", 400)
    )


@api.exception_handler(ValidationError)
def name_the_faults(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors)
    return api.create_response(request, {"detail": " ".join(faults)}, status=422)
