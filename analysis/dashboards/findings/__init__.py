"""What each view says about a selection, as blocks that pages and reports both show."""
