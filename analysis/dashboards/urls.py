from django.urls import path

from analysis.dashboards import exports, views

urlpatterns = [
    path("dashboards/", views.overview, name="dashboard-overview"),
    path("dashboards/trend/", views.trend, name="dashboard-trend"),
    path("dashboards/groups/", views.groups, name="dashboard-groups"),
    path("dashboards/periods/", views.periods, name="dashboard-periods"),
    path("exports/<str:table>.<str:extension>", exports.export, name="export"),
]
