"""The shipped weights, set by judgement until `sidecar-replay fit` replaces them."""

from hints.ranking.model import Stage, Weights

_ODDS = {"model.share": (1.0, 0.0), "model.bias": (0.5, 0.0)}
_RARELY = {"model.share": (1.0, 0.0), "model.bias": (-2.0, 0.0)}
SHIPPED = Weights(
    start=Stage({"text.score": (4.0, 0.0), "name.best": (2.0, 0.0), "file.test": (-4.0, 0.0)}, _ODDS, _RARELY, 0.6),
    next=Stage(
        {"text.score": (2.0, 0.0), "graph.walk": (1.0, 0.0), "lines.uses": (2.0, 0.0), "pair.name": (0.0, 2.0)},
        _ODDS,
        _RARELY,
        0.6,
    ),
)
