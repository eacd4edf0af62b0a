"""The one kind of failure that the command reports without a traceback."""


class Problem(Exception):
    """Something that the operator can put right, said in one sentence."""
