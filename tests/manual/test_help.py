from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup
from django.conf import settings


def test_every_link_and_picture_of_the_manual_leads_somewhere(browser_client):
    assert browser_client.get("/help/").url == "/help/guide.md"
    pages = {
        address: BeautifulSoup(browser_client.get(address).text, "html.parser")
        for address in (f"/help/{path.name}" for path in settings.DOCS_DIR.glob("*.md"))
    }
    broken = []
    for address, page in pages.items():
        assert page.select_one("article h1")
        for element in page.select("article a, article img"):
            to = urlsplit(urljoin(address, element.get("href") or element["src"]))
            if to.netloc:
                continue
            if to.path in pages:
                is_there = not to.fragment or pages[to.path].find(id=to.fragment)
            else:
                is_there = browser_client.get(to.path).status_code == 200
            broken += [] if is_there else [(address, to.geturl())]
    assert broken == []
