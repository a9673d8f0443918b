"""Many films seen together: which count, their figures, and their exports."""
