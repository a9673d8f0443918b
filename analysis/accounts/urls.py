from django.urls import path

from analysis.accounts import views

urlpatterns = [
    path("tokens/", views.tokens, name="tokens"),
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", views.logout, name="logout"),
    path("password/", views.change_password, name="password"),
    path("setup/<str:token>/", views.first_account, name="first-account"),
]
