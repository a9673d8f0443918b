from django.urls import path

from analysis.dashboards import exports, saved_views, spot_checks, views
from analysis.dashboards.exploration import PAGES

urlpatterns = [
    path("checks/new/", spot_checks.new, name="check-new"),
    *(
        path(
            "dashboards/" + f"{page}/" * (page != "overview"),
            views.explore,
            {"page": page},
            name=f"dashboard-{page}",
        )
        for page in PAGES
    ),
    path("dashboards/views/", saved_views.index, name="saved-views"),
    path("dashboards/views/new/", saved_views.save, name="saved-view-new"),
    path("dashboards/views/<int:pk>/delete/", saved_views.delete, name="saved-view-delete"),
    path("exports/<str:table>.<str:extension>", exports.export, name="export"),
]
