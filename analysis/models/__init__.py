from analysis.models.annotations import Annotation, AnnotationSet, Edit, Evaluation
from analysis.models.films import AudioTrack, Genre, Movie
from analysis.models.results import ChannelVerdict, Prediction, Result
from analysis.models.runs import Analysis, ChannelResult
from analysis.models.subtitles import Subtitle
from analysis.models.uploads import Upload
from analysis.models.users import User

__all__ = [
    "Analysis",
    "Annotation",
    "AnnotationSet",
    "AudioTrack",
    "ChannelResult",
    "ChannelVerdict",
    "Edit",
    "Evaluation",
    "Genre",
    "Movie",
    "Prediction",
    "Result",
    "Subtitle",
    "Upload",
    "User",
]
