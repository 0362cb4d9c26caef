import json


def notebook(sources, *, as_lists=True, indent=1):
    """A notebook's text as Jupyter saves it, or with each cell in one string, as agents' tools do."""
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": each.splitlines(True) if as_lists else each}
        for each in sources
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=indent)
