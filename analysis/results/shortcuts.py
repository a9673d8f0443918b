from django.shortcuts import get_object_or_404

from analysis.models import Movie


def analysed_film(pk: int) -> Movie:
    films = Movie.objects.select_related("result__analysis", "figures")
    return get_object_or_404(films, pk=pk, result__isnull=False)
