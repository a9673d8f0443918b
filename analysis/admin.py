from analysis.features import modules_named

modules_named("admin")
