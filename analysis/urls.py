from analysis.features import modules_named

urlpatterns = [route for feature in modules_named("urls") for route in feature.urlpatterns]
