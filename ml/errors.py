class InputError(Exception):
    """A fault in what the user gave us. The message names the cause and is shown as it is."""
