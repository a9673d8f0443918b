"""Several copies of one work count once.

Links follow from one rule and from what people have decided, wherever a film's details came from.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations

from django.db import transaction
from django.db.models import Q, QuerySet

from analysis.models import Movie
from analysis.models.films import Source

IDENTIFYING = ("title", "year", "imdb_id", "series", "season", "episode")
_BY_HAND = "edition_of"  # in `Movie.sources`


def marks(film: Movie) -> list[Hashable]:
    """The rule: films that share a mark are one work, unless their ids or years disagree."""
    if film.series_id and film.episode is not None:
        return [(film.series_id, 1 if film.season is None else film.season, film.episode)]
    # The episodes of a series often carry its id.
    by_id = [film.imdb_id] if film.imdb_id and not film.series_id else []
    return [*by_id, *([(film.title_key, film.year, film.series_id)] if film.year else [])]


def editions_of(film: Movie) -> QuerySet[Movie]:
    """The film among them."""
    return Movie.objects.filter(Q(pk=film.work_id) | Q(edition_of=film.work_id)).order_by("pk")


@transaction.atomic
def link_editions(film: Movie) -> None:
    films = _with_candidates(film)
    if len(films) == 1:
        return
    apart = set(
        Movie.different_from.through.objects.filter(from_movie__in=films).values_list(
            "from_movie", "to_movie"
        )
    )
    works = {pk: {pk} for pk in films}

    def join(one: int, other: int) -> None:
        works.update(dict.fromkeys(joined := works[one] | works[other], joined))

    by_hand = {f.pk: f.edition_of_id for f in films.values() if _is_linked_by_hand(f)}
    for pk, original in by_hand.items():
        join(pk, original or pk)
    sharing = defaultdict(list)
    for pk in sorted(films):
        for mark in marks(films[pk]):
            sharing[mark].append(pk)
    for mark, group in sorted(sharing.items(), key=lambda item: not isinstance(item[0], str)):
        for one, other in combinations(group, 2):
            if works[one] is not works[other] and not any(
                (a, b) in apart or _disagree(films[a], films[b], mark)
                for a in works[one]
                for b in works[other]
            ):
                join(one, other)
    chosen = set(by_hand.values())
    for pk, work in works.items():
        first = min(work, key=lambda at: (at not in chosen, not films[at].size, at))
        if films[pk].edition_of_id != (original := None if pk == first else first):
            Movie.objects.filter(pk=pk).update(edition_of=original)


@transaction.atomic
def make_original(film: Movie, others: Iterable[Movie] = ()) -> None:
    """Of its editions, and of `others` with theirs, whatever the rule says."""
    work = {f.pk: f for one in (film, *others) for f in editions_of(_fresh(one))}
    for member in work.values():
        member.different_from.remove(*work)
        _link_by_hand(member, None if member.pk == film.pk else film.pk)


@transaction.atomic
def tell_apart(film: Movie) -> None:
    """From all its editions. They are not linked to it again."""
    others = list(editions_of(_fresh(film)).exclude(pk=film.pk))
    film.different_from.add(*others)
    leave_editions(film)


@transaction.atomic
def leave_editions(film: Movie) -> None:
    """The others still count once."""
    film = _fresh(film)
    if heir := film.editions.order_by("pk").first():
        for edition in film.editions.exclude(pk=heir.pk):
            _link_by_hand(edition, heir.pk)
        _link_by_hand(heir, None)
    _link_by_hand(film, None)


def _link_by_hand(film: Movie, original: int | None) -> None:
    film.edition_of_id = original
    film.sources.pop(_BY_HAND, None)
    film.sources |= {_BY_HAND: Source.PERSON} if original else {}
    film.save(update_fields=["edition_of", "sources"])


def _is_linked_by_hand(film: Movie) -> bool:
    return bool(film.edition_of_id) and _BY_HAND in film.sources


def _disagree(one: Movie, other: Movie, mark: Hashable) -> bool:
    if one.series_id and one.episode is not None:  # a remake, or a series numbered by year
        return bool(one.year and other.year) and one.year != other.year
    has_ids = bool(one.imdb_id and other.imdb_id) and not isinstance(mark, str)
    return has_ids and one.imdb_id != other.imdb_id


def _fresh(film: Movie) -> Movie:
    return Movie.objects.select_for_update().get(pk=film.pk)


def _with_candidates(film: Movie) -> dict[int, Movie]:
    """Every film whose link could depend on this one's details."""
    fields = ("title_key", "edition_of", "sources", "size", *IDENTIFYING[1:])
    films: dict[int, Movie] = {}
    new = list(Movie.objects.filter(pk=film.pk).only(*fields))
    while new:
        films |= {own.pk: own for own in new}
        works = [own.work_id for own in new]
        near = Q(pk__in=works) | Q(edition_of__in=works)
        near |= Q(title_key__in={own.title_key for own in new if own.year})
        near |= Q(imdb_id__in={own.imdb_id for own in new if own.imdb_id and not own.series_id})
        for series, episode in {(f.series_id, f.episode) for f in new if f.episode is not None}:
            near |= Q(series=series or 0, episode=episode)
        new = [own for own in Movie.objects.filter(near).only(*fields) if own.pk not in films]
    return films
