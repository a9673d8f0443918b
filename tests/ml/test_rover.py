import random
import subprocess
from pathlib import Path

import pytest
from hypothesis import given

from ml.fusion.rover import rover
from ml.segments import GENDERS, Label, Segment
from tests.strategies import timelines

NIST = Path("/usr/lib/sctk/bin/rover")
F, M = Label.FEMALE, Label.MALE
needs_nist = pytest.mark.skipif(not NIST.exists(), reason="Debian's sctk is not installed")


def nist_rover(systems, alpha, silence, folder):
    command = [NIST]
    for number, segments in enumerate(systems):
        rows = (
            f"film 1 {s.start:.3f} {s.duration:.3f} {s.label} {s.confidence}\n" for s in segments
        )
        (folder / f"{number}.ctm").write_text("".join(rows))
        command += ["-h", f"{number}.ctm", "ctm"]
    options = f"-o out.ctm -m avgconf -a {1 - alpha} -c {silence} -T -s -f 0".split()
    subprocess.run([*command, *options], cwd=folder, check=True)
    return read_ctm(folder / "out.ctm")


def read_ctm(path):
    rows = (line.split()[2:] for line in path.read_text().splitlines())
    labels = {"F": F, "M": M, "female": F, "male": M}
    return sorted(
        Segment(float(s), float(s) + float(d), labels[w], float(p)) for s, d, w, p in rows
    )


def assert_same(ours, theirs):
    assert [s.label for s in ours] == [s.label for s in theirs]
    numbers = [[n for s in side for n in (s.start, s.end, s.confidence)] for side in (ours, theirs)]
    assert numbers[0] == pytest.approx(numbers[1], abs=0.0021)


def random_lines(rng):
    end = 1
    for _ in range(30):
        start = end + rng.uniform(0.6, 3)
        end = start + rng.uniform(0.8, 4)
        yield start, end


def heard(lines, rng):
    return [
        Segment(
            round(start + rng.uniform(-0.3, 0.3), 3),
            round(end + rng.uniform(-0.3, 0.3), 3),
            rng.choice(GENDERS),
            round(rng.uniform(0.5, 1), 4),
        )
        for start, end in lines
    ]


@needs_nist
@pytest.mark.parametrize("seed", range(20))
def test_two_unrelated_systems_fuse_as_in_nists_rover(seed, tmp_path):
    rng = random.Random(seed)
    systems = [heard(random_lines(rng), rng) for _ in range(2)]
    alpha, silence = rng.choice([0, 0.4, 1]), rng.choice([0, 0.7])
    assert_same(rover(systems, alpha, silence), nist_rover(systems, alpha, silence, tmp_path))


@needs_nist
@pytest.mark.parametrize("seed", range(40))
def test_dubs_that_miss_lines_fuse_as_in_nists_rover(seed, tmp_path):
    # Every other line is heard by all. Where systems miss neighbouring lines, NIST's puts the
    # slots out of order: see the next test.
    rng = random.Random(seed)
    lines = list(random_lines(rng))
    systems = [
        heard([line for i, line in enumerate(lines) if i % 2 == 0 or rng.random() < 0.6], rng)
        for _ in range(rng.randint(3, 6))
    ]
    alpha, silence = rng.choice([0, 0.4, 1]), rng.choice([0, 0.7])
    assert_same(rover(systems, alpha, silence), nist_rover(systems, alpha, silence, tmp_path))


@needs_nist
def test_a_line_that_nists_rover_counts_twice_counts_once(tmp_path):
    last = Segment(15.5, 17, M)
    systems = [
        [Segment(12.8, 15, F), last],
        [Segment(7.3, 9.9, M), last],
        [Segment(7.2, 9.8, M), Segment(12.7, 15, F), last],
    ]
    assert [s.label for s in rover(systems)] == [M, F, M]
    assert len(nist_rover(systems, 0.4, 0, tmp_path)) == 4


@pytest.mark.parametrize(("a", "c"), [("0.6", "0"), ("0", "0.7"), ("0", "0"), ("1", "0")])
def test_nists_stored_outputs(a, c, corpus):
    systems = [read_ctm(corpus / "rover" / f"{name}.ctm") for name in ("en", "es", "fr")]
    expected = read_ctm(corpus / "rover" / f"expected_a{a}_c{c}.ctm")
    assert_same(rover(systems, 1 - float(a), float(c)), expected)


def test_nothing_in_nothing_out():
    assert rover([]) == rover([[], []]) == []


@given(timelines())
def test_one_channel_or_identical_channels_change_nothing(segments):
    assert_same(rover([segments]), segments)
    assert_same(rover([segments] * 3), segments)


@given(timelines())
def test_empty_channels_outvote_speech_only_when_silence_is_trusted(segments):
    assert_same(rover([[], segments, []], silence_confidence=0), segments)
    assert rover([[], segments, []], silence_confidence=1) == []
