"""The two ways of scoring a source position against the decoder's state.

Shapes: B sentences, S source positions, W width. The sources of a batch are equally long, so
there is no padding to mask.
"""

from torch import Tensor, nn


class Attention(nn.Module):
    """A weighted mean of the encoder's states. A subclass gives the weights' scores."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.keys = nn.Linear(width, width, bias=False)

    def scores(self, query: Tensor, keys: Tensor) -> Tensor:
        """Score keys (B, S, W) against a query (B, W), giving (B, S)."""
        raise NotImplementedError

    def forward(self, query: Tensor, keys: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Return the context (B, W) and the weights (B, S). ``keys`` is ``self.keys(memory)``."""
        weights = self.scores(query, keys).softmax(-1)
        return (weights.unsqueeze(2) * memory).sum(1), weights


class Additive(Attention):
    """v . tanh(W s + U h): Bahdanau et al. (2015), and GNMT (Wu et al., 2016)."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.query = nn.Linear(width, width)
        self.energy = nn.Linear(width, 1, bias=False)

    def scores(self, query: Tensor, keys: Tensor) -> Tensor:
        """Score keys (B, S, W) against a query (B, W), giving (B, S)."""
        hidden = (self.query(query).unsqueeze(1) + keys).tanh()
        return (hidden * self.energy.weight[0].to(hidden.dtype)).sum(2)


class General(Attention):
    """s . W h: the "general" score of Luong et al. (2015), scaled against saturation."""

    def scores(self, query: Tensor, keys: Tensor) -> Tensor:
        """Score keys (B, S, W) against a query (B, W), giving (B, S)."""
        return (query.unsqueeze(1) * keys).sum(2) * query.shape[1] ** -0.25


SCORERS: dict[str, type[Attention]] = {"additive": Additive, "general": General}
