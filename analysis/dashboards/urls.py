from django.urls import path

from analysis.dashboards import exports, spot_checks, views

urlpatterns = [
    path("checks/new/", spot_checks.new, name="check-new"),
    path("dashboards/", views.overview, name="dashboard-overview"),
    path("dashboards/trend/", views.trend, name="dashboard-trend"),
    path("dashboards/groups/", views.groups, name="dashboard-groups"),
    path("dashboards/periods/", views.periods, name="dashboard-periods"),
    path("exports/<str:table>.<str:extension>", exports.export, name="export"),
]
