"""The systems of Kumar et al. 2016 and Hebbar et al. 2018."""
