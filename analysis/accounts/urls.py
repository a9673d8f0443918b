from django.urls import path

from analysis.accounts import people_views, views

urlpatterns = [
    path("tokens/", views.tokens, name="tokens"),
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", views.logout, name="logout"),
    path("password/", views.change_password, name="password"),
    path("password/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="choose-password"),
    path("people/", people_views.everyone, name="people"),
    path("people/<int:pk>/", people_views.person, name="person"),
    path("setup/<str:token>/", views.first_account, name="first-account"),
]
