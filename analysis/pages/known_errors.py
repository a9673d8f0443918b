"""How the model is known to err, as every report and the page of limits say it."""

from django.utils.translation import gettext_lazy

KNOWN_ERRORS = (
    gettext_lazy(
        "Short whispered or shouted lines under loud sound are often missed or given the "
        "wrong label."
    ),
    gettext_lazy(
        "A man who whispers, or speaks in falsetto through tears or fear, is often counted "
        "as a woman. In tests on such acting, this raised the women's share by many points."
    ),
    gettext_lazy(
        "A child whose voice is not recognised as a child's mostly counts as a woman, which "
        "raises the women's share of a film with large children's parts."
    ),
    gettext_lazy("When people talk at once, only one voice is counted."),
    gettext_lazy(
        "Rap and talk-singing may count as speech, and very slow or chanted speech as singing."
    ),
)
