import pytest
from django.core.management import CommandError, call_command

from benchmarks import coverage, targets
from benchmarks.targets import Baselines, Target


@pytest.mark.parametrize(
    ("value", "must_be", "goal", "form", "baseline", "fails"),
    [
        (0.163, "<=", 0.04, ".1%", 0.163, False),  # far from the goal, and no worse than before
        (0.165, "<=", 0.04, ".1%", 0.163, False),
        (0.17, "<=", 0.04, ".1%", 0.163, True),
        (0.03, "<=", 0.04, ".1%", 0.02, True),  # within the goal, but ground was lost
        (0.0401, "<=", 0.04, ".1%", 0.04, True),
        (0.0009, "<=", 0.04, ".1%", 0, False),
        (28, ">=", 32, ".0f", 29, True),
        (30, ">=", 32, ".0f", 29, False),
        (99, ">=", 100, "d", 100, True),
        (0.05, "<=", 0.04, ".1%", None, True),
        (0.03, "<=", 0.04, ".1%", None, False),
        (None, "<=", 0.04, ".1%", 0.163, True),
        (float("nan"), "<=", 0.04, ".1%", 0.163, True),
    ],
)
def test_a_figure_fails_when_it_loses_ground(value, must_be, goal, form, baseline, fails):
    assert Target("figure", value, must_be, goal, form).fails(baseline) == fails


def test_a_time_is_compared_only_with_that_of_the_same_machine(tmp_path, monkeypatch):
    score, time = Target("error", 0.1, "<", 1, ".1%"), Target("s", 9, "<", 5, ".1f", is_cost=True)
    Baselines("speed", "test", tmp_path).record([score, time])
    assert [Baselines("speed", "test", tmp_path).of(t) for t in (score, time)] == [0.1, 9]
    assert Baselines("speed", "dev", tmp_path).of(score) is None
    monkeypatch.setattr(targets, "machine", lambda: "another")
    assert [Baselines("speed", "test", tmp_path).of(t) for t in (score, time)] == [0.1, None]


def test_the_command_records_a_baseline_and_then_holds_runs_to_it(
    corpus, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(targets, "Baselines", lambda *key: Baselines(*key, tmp_path))

    def run(error, *options):
        monkeypatch.setattr(coverage, "main", lambda b: b.target("Error", error, "<", 0.04, ".1%"))
        call_command("benchmark", "coverage", *options)

    run(0.1, "--record")
    run(0.09)
    assert "missed by 5.0 points" in capsys.readouterr().out
    with pytest.raises(CommandError, match="Error"):
        run(0.11)
