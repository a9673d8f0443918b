import pypdf

from tests.manual.pictures import Tour
from tests.manual.reading import DOCS


def test_the_first_report_can_be_followed_and_gives_the_manuals_pictures(page, tmp_path):
    Tour(page, tmp_path, out=tmp_path).take()
    assert "Invented example" in pypdf.PdfReader(tmp_path / "report.pdf").pages[0].extract_text()
    taken, kept = ({own.name for own in at.glob("*.png")} for at in (tmp_path, DOCS / "pictures"))
    assert taken == kept
