from analysis.models.adaptations import Adaptation
from analysis.models.annotations import Annotation, AnnotationSet, Edit, Evaluation
from analysis.models.checks import Answer, Clip, SpotCheck, Study
from analysis.models.films import AllowedFolder, AudioTrack, Collection, Fact, Field, Genre, Movie
from analysis.models.results import ChannelVerdict, Prediction, Result
from analysis.models.runs import Analysis, ChannelResult
from analysis.models.subtitles import Subtitle
from analysis.models.uploads import Upload
from analysis.models.users import Token, User
from analysis.models.workers import Worker

JOBS = (Analysis, Adaptation)

__all__ = [
    "JOBS",
    "Adaptation",
    "AllowedFolder",
    "Analysis",
    "Annotation",
    "AnnotationSet",
    "Answer",
    "AudioTrack",
    "ChannelResult",
    "ChannelVerdict",
    "Clip",
    "Collection",
    "Edit",
    "Evaluation",
    "Fact",
    "Field",
    "Genre",
    "Movie",
    "Prediction",
    "Result",
    "SpotCheck",
    "Study",
    "Subtitle",
    "Token",
    "Upload",
    "User",
    "Worker",
]
