from django.urls import path

from analysis.characters import conversation_views, forms, review_views, views

_CHANGES = {
    "voice": forms.VoiceForm,
    "answer": forms.AnswerForm,
    "names": forms.SuggestedNamesForm,
    "merge": forms.MergeForm,
    "move": forms.MoveForm,
    "split": forms.SplitForm,
    "line": forms.LineForm,
    "bechdel": forms.BechdelForm,
}

urlpatterns = [
    path("films/<int:pk>/characters/", views.cast, name="film-characters"),
    path("films/<int:pk>/characters/<slug:key>/", views.character, name="film-character"),
    path("films/<int:pk>/conversations/", conversation_views.conversations, name="film-talk"),
    path("films/<int:pk>/bechdel/", conversation_views.bechdel, name="film-bechdel"),
    path("films/<int:pk>/review/", review_views.review, name="film-review"),
    *(
        path(f"films/<int:pk>/change/{name}/", views.change, {"kind": form}, f"change-{name}")
        for name, form in _CHANGES.items()
    ),
]
