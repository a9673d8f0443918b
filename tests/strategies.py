from hypothesis import settings
from hypothesis import strategies as st

from ml.segments import GENDERS, Segment

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@st.composite
def timelines(draw, labels=GENDERS, overlapping=False):
    """Segments in order, on a 10 ms grid."""
    rows = st.tuples(
        st.integers(0, 300), st.integers(5, 400), st.sampled_from(labels), st.floats(0.5, 1)
    )
    segments, start = [], 0
    for pause, length, label, confidence in draw(st.lists(rows, max_size=12)):
        start += pause
        segments.append(Segment(start / 100, (start + length) / 100, label, confidence))
        start += 0 if overlapping else length
    return segments
