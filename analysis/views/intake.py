from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.forms.intake import IntakeForm
from analysis.intake.plan import Plan
from analysis.views.shortcuts import form_page, signed_in
from ml.errors import InputError


@form_page
def intake(request: HttpRequest) -> HttpResponse:
    """A dry run first. The form then carries the sheet along to the real run."""
    form = IntakeForm(request.POST or None, request.FILES or None)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            plan = Plan.of(form.cleaned_data["folder"], form.rows, form.roots, signed_in(request))
        except InputError as error:
            form.add_error("folder", str(error))
        else:
            if "confirmed" in request.POST:
                plan.carry_out()
            context |= {"plan": plan, "is_done": "confirmed" in request.POST}
    return render(request, "films/intake.html", context)
