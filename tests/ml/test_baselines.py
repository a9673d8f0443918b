import itertools

import numpy as np
import pytest
import scipy.stats
import torch
import torchvggish.torchvggish
import torchvggish.vggish_input

from ml.arrays import sigmoid
from ml.baselines import bic, ctc
from ml.baselines.alignment import Aligner
from ml.baselines.blocks import BLOCK_FRAMES
from ml.baselines.detector import Detector
from ml.baselines.mixtures import MixtureGender
from ml.baselines.model import PaperModel
from ml.baselines.system import MASKING
from ml.baselines.transfer import TransferGender
from ml.baselines.vggish import VGGish
from ml.cue_labels import with_unknown
from ml.cues import Cue
from ml.errors import InputError
from ml.fusion.settings import FusionSettings, Method
from ml.media.decode import read_mono
from ml.media.spans import read_spans
from ml.media.tracks import FIRST_STREAM
from ml.pipeline import analyse
from ml.scoring.confusion import Confusion
from ml.segments import Label, Segment
from ml.speech.frames import Frames
from ml.speech.system_file import SystemFile
from ml.systems import HEBBAR, KUMAR, from_file
from ml.training.conversations import frames_of
from ml.training.loop import save_system
from tests.sounds import TRUTH, scene, silence, surround, voice
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene import SAMPLE

papers = pytest.mark.parametrize("system", [KUMAR, HEBBAR], ids=lambda system: system.name)


@papers
def test_a_papers_system_labels_the_sample_at_any_loudness(system):
    loud, quiet = (frames_of(scene() * level, system) for level in (1, 0.02))
    for frames in (loud, quiet):
        scores = Confusion.of(TRUTH, system.segmenter.segments(frames), (0, frames.duration))
        assert scores.f1 > 0.85
        assert scores.uwa_where_found > 0.9
    assert system.segmenter.segments(frames_of(silence(12), system)) == []


def test_hebbars_gender_holds_for_whole_blocks_of_the_films_clock():
    female = frames_of(scene(), HEBBAR).female[: 36 * BLOCK_FRAMES].reshape(-1, BLOCK_FRAMES)
    assert (female == female[:, :1]).all()
    assert len(np.unique(female)) > 10


def test_kumar_fuses_by_plain_rover_and_hebbar_hears_the_mono_mix(tmp_path):
    path = write_film(tmp_path / "film.mka", [TrackToWrite(surround(centre=scene()[:160_000]))])
    used = {s: [c.used for c in analyse(path, s).channels] for s in (KUMAR, HEBBAR)}
    assert used == {KUMAR: [True, True], HEBBAR: [True, False]}
    plain = analyse(path, KUMAR, settings=FusionSettings(Method.EVERYTHING))
    assert analyse(path, KUMAR).segments == plain.segments
    assert all(0.5 <= segment.confidence <= 1 for segment in plain.segments)


def test_confidence_is_equation_2():
    frames = Frames.named(np.array([[0.5, -1.5]] * 50), ("speech", "female"))
    assert MASKING.segments(frames) == [Segment(0, 2, Label.MALE, round(sigmoid(1.5), 4))]


@pytest.mark.parametrize("seed", range(5))
def test_bic_finds_the_changes_and_no_others(seed):
    rng = np.random.default_rng(seed)
    voices = ((0, 1, 200), (2, 3, 120), (-1, 0.5, 300))
    parts = [rng.normal(mean, spread, (length, 13)) for mean, spread, length in voices]
    assert bic.changes(np.concatenate(parts), every=4) == [200, 320]
    assert bic.changes(parts[2]) == []


def test_the_mixtures_give_gaussian_likelihoods():
    torch.manual_seed(0)
    model, point = MixtureGender(), torch.randn(1, 13)
    model.means.normal_(), model.variances.uniform_(0.5, 2), model.weights.fill_(0.01)
    densities = scipy.stats.norm.pdf(point, model.means, model.variances.sqrt()).prod(axis=-1)
    assert model(point)[0].numpy() == pytest.approx(np.log(densities.mean(axis=1)), abs=1e-3)


def test_vggish_equals_torchvggish_but_random_weights_are_refused(tmp_path):
    torch.manual_seed(0)
    theirs = torchvggish.torchvggish._vgg().eval()
    for weight in theirs.parameters():  # or the input would fade away before the last layer
        if weight.dim() > 1:
            torch.nn.init.kaiming_normal_(weight)
    torch.save(theirs.state_dict(), tmp_path / "random.pth")
    samples = voice("female")[:48_000]
    with torch.no_grad():
        expected = theirs(torchvggish.vggish_input.waveform_to_examples(samples, 16_000)).numpy()
    ours = VGGish.load(tmp_path / "random.pth")
    assert np.abs(expected[0] - expected[1]).max() > 0.1
    assert ours.embed(samples) == pytest.approx(expected, abs=2e-3)
    with pytest.raises(InputError, match="is not torchvggish's"):
        VGGish.pretrained(tmp_path / "random.pth")

    # A system carries its VGGish with it.
    model = PaperModel(Detector(), TransferGender(ours)).eval()
    save_system(model, SystemFile(MASKING), tmp_path / "own.safetensors")
    window = scene()[:163_840]
    loaded = from_file(tmp_path / "own.safetensors").model(window)
    assert loaded == pytest.approx(model.run(window), abs=0.02)


def test_a_file_that_is_not_a_system_is_refused():
    with pytest.raises(InputError, match="not a file of weights"):
        from_file(SAMPLE)


@pytest.mark.parametrize("seed", range(20))
def test_the_ctc_path_is_the_cheapest_of_all(seed):
    rng = np.random.default_rng(seed)
    regret, tokens = rng.random((6, 3)), rng.integers(1, 3, 3).tolist()
    cheapest = min(
        regret[range(6), path].sum()
        for path in itertools.product(range(3), repeat=6)
        if path[0] and path[-1] and [t for t, _ in itertools.groupby(path) if t] == tokens
    )
    assert ctc.best_path(regret, tokens)[1].sum() == pytest.approx(cheapest)
    assert ctc.best_path(regret[:2], tokens) is None


def test_words_are_aligned_and_wrong_cues_rejected():
    cues = [
        Cue(2.1, 5.3, "[sighs] The last ferry left\nan hour ago."),
        Cue(5.3, 7.5, "Nobody expected seventeen purple elephants."),
        Cue(7.6, 11, "♪ I told the harbour master ♪"),
        Cue(16.6, 19, "You never asked me what I wanted to do…"),
        Cue(19, 20, "Привет"),
        Cue(99, 100, "After the end"),
    ]
    first, wrong, sung, second, *others = Aligner().align(SAMPLE, FIRST_STREAM, cues)
    assert (wrong, sung, others) == ([], [], [[], []])
    for (span,), truth in ((first, TRUTH[0]), (second, TRUTH[5])):
        assert span == pytest.approx((truth.start, truth.end), abs=0.2)


def test_only_the_gaps_between_cues_are_not_speech():
    labels = with_unknown([(10.5, 11)], [Cue(10, 12, "Yes"), Cue(20, 21, "[screams]")])
    assert [(s.start, s.end, s.label) for s in labels] == [
        (9.5, 10.5, "ignore"),
        (10.5, 11, "speech"),
        (11, 12.5, "ignore"),
        (19.5, 21.5, "ignore"),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_spans_are_read_as_they_are_in_the_whole(seed, tmp_path):
    # Lossless, since AAC fills some bands with noise that depends on where decoding began.
    film = write_film(tmp_path / "scene.flac", [TrackToWrite(scene())])
    rng = np.random.default_rng(seed)
    starts = np.sort(rng.integers(0, 50, 8)).tolist()
    spans = [(start, start + int(rng.integers(1, 9))) for start in starts]
    whole = np.pad(read_mono(film), (0, 60 * 16_000))
    for (start, end), samples in zip(spans, read_spans(film, FIRST_STREAM, spans), strict=True):
        assert np.array_equal(samples, whole[start * 16_000 : end * 16_000])
