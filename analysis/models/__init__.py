"""The records of every feature, in one package since they refer to each other both ways."""

from analysis.models.accounts import Token, User
from analysis.models.actions import Action
from analysis.models.analyses import Analysis, ChannelResult, VoiceEmbeddings
from analysis.models.corrections import Character, Correction
from analysis.models.dashboards import SavedView
from analysis.models.evaluation import Evaluation
from analysis.models.figures import Figures
from analysis.models.films import AllowedFolder, AudioTrack, Movie, Part
from analysis.models.intake import Intake, KnownHash, Sheet, SheetRow, Upload
from analysis.models.jobs import Job
from analysis.models.labels import (
    Annotation,
    AnnotationRow,
    AnnotationSet,
    Assignment,
    Edit,
    LabelVersion,
)
from analysis.models.names import Collection, Fact, Field, Genre, Series
from analysis.models.reports import Report, Section, Study
from analysis.models.results import ChannelVerdict, Prediction, Result
from analysis.models.spotchecks import Answer, Clip, SpotCheck
from analysis.models.subtitles import Subtitle
from analysis.models.training import TrainedSystem
from analysis.models.workers import Worker

__all__ = [
    "Action",
    "AllowedFolder",
    "Analysis",
    "Annotation",
    "AnnotationRow",
    "AnnotationSet",
    "Answer",
    "Assignment",
    "AudioTrack",
    "ChannelResult",
    "ChannelVerdict",
    "Character",
    "Clip",
    "Collection",
    "Correction",
    "Edit",
    "Evaluation",
    "Fact",
    "Field",
    "Figures",
    "Genre",
    "Intake",
    "Job",
    "KnownHash",
    "LabelVersion",
    "Movie",
    "Part",
    "Prediction",
    "Report",
    "Result",
    "SavedView",
    "Section",
    "Series",
    "Sheet",
    "SheetRow",
    "SpotCheck",
    "Study",
    "Subtitle",
    "Token",
    "TrainedSystem",
    "Upload",
    "User",
    "VoiceEmbeddings",
    "Worker",
]
