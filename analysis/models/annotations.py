from django.conf import settings
from django.db import models

from analysis.models.films import Movie
from analysis.models.segments import StoredSegment


class AnnotationSet(models.Model):
    """People's labels for one film. They never change its predictions."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="annotation_sets")
    name = models.CharField(max_length=255)
    source = models.CharField(max_length=255, blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Annotation(StoredSegment):
    set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="annotations")
