"""The errors that streamjury raises. Each says what was wrong, where, and what to do."""


class StreamjuryError(Exception):
    """A fault that the user can mend. Commands print it as one line, with no traceback."""


class SettingsError(StreamjuryError):
    """A setting or an option is wrong."""


class DataError(StreamjuryError):
    """A file of messages, labelled rows, vectors or a lexicon cannot be used."""


class ModelError(StreamjuryError):
    """A model is missing, damaged, or wrong for the job."""
