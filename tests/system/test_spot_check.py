from playwright.sync_api import expect

from analysis.models import SpotCheck
from tests.site import add_scene
from tests.sounds import TRUE_SHARE, true_label


def test_a_spot_check_by_keyboard_gives_the_corrected_figure(page):
    add_scene(page)
    expect(page.locator("#checked")).to_contain_text("Not checked")
    page.get_by_role("link", name="Do a spot check").click()
    page.get_by_label("Precision").select_option("0.1")
    page.get_by_role("button", name="Start the spot check").click()
    page.wait_for_url("**/listen/")
    for _ in range(SpotCheck.objects.get().size):
        time = float(page.locator("#clip").get_attribute("data-time"))
        with page.expect_navigation():
            page.keyboard.press(true_label(time)[0])

    share = SpotCheck.objects.get().share
    assert abs(share.value - TRUE_SHARE) < 0.2  # the server chose the seed
    expect(page.locator("#corrected")).to_have_text(f"{share.value:.1%}")
    page.get_by_role("link", name="Library").click()
    page.get_by_role("link", name="Sample").click()
    expect(page.locator("#checked")).to_contain_text(f"{share.value:.1%}. The true share")
