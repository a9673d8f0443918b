from analysis.models.annotations import Annotation, AnnotationSet
from analysis.models.films import AudioTrack, Genre, Movie, Subtitle
from analysis.models.results import ChannelVerdict, Prediction, Result
from analysis.models.runs import Analysis, ChannelResult
from analysis.models.uploads import Upload
from analysis.models.users import User

__all__ = [
    "Analysis",
    "Annotation",
    "AnnotationSet",
    "AudioTrack",
    "ChannelResult",
    "ChannelVerdict",
    "Genre",
    "Movie",
    "Prediction",
    "Result",
    "Subtitle",
    "Upload",
    "User",
]
