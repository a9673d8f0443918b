"""What is known of a frame in training, and what it costs the default head to say otherwise."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ml.arrays import Integers
from ml.clock import FRAME_RATE
from ml.segments import Label, Segment
from ml.speech.network import CHILD, FEMALE, MALE, NONE, SINGING
from ml.timeline import CODES, label_codes

WRONG_GENDER_LABELS = 0.015  # Common Voice's are self-declared


class Truth(IntEnum):
    NONE = 0
    FEMALE = 1
    MALE = 2
    SINGING = 3
    SONG = 4  # a real song: sung at times, never spoken
    SPEECH = 5  # of unknown gender, or a woman and a man at once
    UNKNOWN = 6
    CHILD = 7


SPOKEN = (Truth.FEMALE, Truth.MALE, Truth.CHILD, Truth.SPEECH)

_BY_LABEL = {
    Label.NONE: Truth.NONE,
    Label.FEMALE: Truth.FEMALE,
    Label.MALE: Truth.MALE,
    Label.CHILD: Truth.CHILD,
    Label.SINGING: Truth.SINGING,
    Label.IGNORE: Truth.UNKNOWN,
}


def truth_of(labels: Sequence[Segment], start: float, frames: int) -> Integers:
    codes = label_codes(labels, start + (np.arange(frames) + 0.5) / FRAME_RATE)
    return np.array([_BY_LABEL.get(label, Truth.SPEECH) for label in CODES])[codes]


def head_loss(scores: Tensor, truth: Tensor) -> Tensor:
    log_p = scores[..., :CHILD].log_softmax(dim=-1)
    right, wrong = math.log(1 - WRONG_GENDER_LABELS), math.log(WRONG_GENDER_LABELS)
    none, female, male, singing = (log_p[..., index] for index in (NONE, FEMALE, MALE, SINGING))
    likelihoods = {
        Truth.NONE: none,
        # Allowing for wrong labels bounds what one mislabelled speaker can teach.
        Truth.FEMALE: torch.logaddexp(female + right, male + wrong),
        Truth.MALE: torch.logaddexp(male + right, female + wrong),
        Truth.SINGING: singing,
        Truth.SONG: 0.8 * torch.logaddexp(none, singing) + 0.2 * singing,
        Truth.SPEECH: torch.logaddexp(female, male),
        Truth.UNKNOWN: torch.zeros_like(none),
        Truth.CHILD: torch.logaddexp(female, male),
    }
    by_truth = torch.stack([likelihoods[label] for label in Truth], dim=-1)
    likelihood = by_truth.gather(-1, truth[..., None])[..., 0]
    # Gender counts twice: most other error lies at the edges of speech, where labels are rough.
    gendered = (truth == Truth.FEMALE) | (truth == Truth.MALE)
    gender = gendered * (likelihood - likelihoods[Truth.SPEECH])
    child = scores[..., CHILD]
    age = gendered * logsigmoid(-child) + (truth == Truth.CHILD) * logsigmoid(child)
    return -(likelihood + gender + age).mean()
