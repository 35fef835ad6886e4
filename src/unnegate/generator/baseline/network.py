"""One LSTM encoder-decoder, of which the four baselines are configurations.

Shapes: B sentences, S source positions, T target positions, W width, V vocabulary, L layers.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from unnegate.generator.baseline.attention import SCORERS
from unnegate.generator.baseline.settings import ARCHITECTURES, Settings

_TINY = 1e-30


class State(NamedTuple):
    """All that the decoder needs for its next step. The first axis of each part is B."""

    source: Tensor
    """(B, S)"""
    memory: Tensor
    """The encoder's states (B, S, W)."""
    keys: Tensor
    hidden: Tensor
    """(B, L, W), like ``cell``."""
    cell: Tensor
    feed: Tensor
    """The last step's context or attentional vector (B, W)."""

    def select(self, rows: Tensor) -> "State":
        """Return the states of some rows, as beam search reorders them."""
        return State(*(part[rows] for part in self))


class Prediction(NamedTuple):
    """The next word at each target position.

    With attention it is a mixture: a word of the vocabulary, or the source word attended to
    (the pointer-generator of See et al., 2017). Most of an interpretation is copied, and a few
    thousand sentences are too few to learn that word by word.
    """

    logits: Tensor
    """(B, T, V)"""
    copying: Tensor
    """The probability of copying each source position (B, T, S)."""
    generating: Tensor
    """The probability of not copying (B, T)."""

    def of(self, words: Tensor, source: Tensor) -> Tensor:
        """Return the log-probabilities (B, T) of given words (B, T)."""
        logits = self.logits.flatten(0, 1).float()
        own = -nn.functional.cross_entropy(logits, words.flatten(), reduction="none")
        copied = (self.copying * (words[:, :, None] == source[:, None])).sum(2)
        return (self.generating * own.view_as(words).exp() + copied + _TINY).log()

    def of_all(self, source: Tensor) -> Tensor:
        """Return the log-probabilities of all words (B, T, V)."""
        own = self.generating[..., None] * self.logits.softmax(2)
        return (
            own.scatter_add(2, source[:, None].expand_as(self.copying), self.copying) + _TINY
        ).log()


class Network(nn.Module):
    """Source ids in, scores of the next word out. One embedding serves all three uses."""

    def __init__(self, settings: Settings, words: int) -> None:
        super().__init__()
        self.architecture = shape = ARCHITECTURES[settings.arch]
        width, upper = settings.width, range(shape.layers - 1)
        wide = 2 * width if shape.scorer else width
        self.embedding = nn.Embedding(words, width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.bias = nn.Parameter(torch.zeros(words))
        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.upper_encoder = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in upper)
        self.decoder = nn.LSTMCell(wide, width)
        self.upper_decoder = nn.ModuleList(nn.LSTM(wide, width, batch_first=True) for _ in upper)
        self.attention = SCORERS[shape.scorer](width) if shape.scorer else None
        self.gate = nn.Linear(width, 1) if shape.scorer else None
        self.readout = nn.Linear(wide, width)
        for name, bias in self.named_parameters():
            if "bias_ih" in name:
                # Open forget gates carry a word through the sentence from the first step on.
                nn.init.constant_(bias[len(bias) // 4 : len(bias) // 2], 2.0)

    def encode(self, source: Tensor) -> State:
        """Read equally long sources (B, S), and return the decoder's first state."""
        states, (hidden, cell) = self.encoder(self._embed(source))
        # The two directions' last states, side by side, start the decoder's bottom layer.
        hiddens, cells = [torch.cat([*hidden], 1)], [torch.cat([*cell], 1)]
        for layer in self.upper_encoder:
            output, (hidden, cell) = layer(states)
            states = states + output
            hiddens.append(hidden[0])
            cells.append(cell[0])
        keys = self.attention.keys(states) if self.attention else states
        feed = torch.zeros_like(hiddens[0])
        return State(source, states, keys, torch.stack(hiddens, 1), torch.stack(cells, 1), feed)

    def decode(self, previous: Tensor, state: State) -> tuple[Prediction, State]:
        """Read target ids (B, T), and return what follows each and the new state."""
        hidden, cell, feed = state.hidden[:, 0], state.cell[:, 0], state.feed
        input_feeding = self.architecture.input_feeding
        steps, feeds, attended = [], [], []
        weights = torch.zeros_like(state.source)
        for word in self._embed(previous).to(hidden.dtype).unbind(1):
            if self.attention and not input_feeding:
                # Bahdanau and GNMT attend with the bottom layer's previous state.
                feed, weights = self.attention(hidden, state.keys, state.memory)
            step = torch.cat([word, feed], 1) if self.attention else word
            hidden, cell = self.decoder(step, (hidden, cell))
            if self.attention and input_feeding:
                # Luong's attentional vector, tanh(W [h; c]), is both output and next input.
                context, weights = self.attention(hidden, state.keys, state.memory)
                feed = self.readout(torch.cat([hidden, context], 1)).tanh()
            steps.append(hidden)
            feeds.append(feed)
            attended.append(weights)

        states, contexts = torch.stack(steps, 1), torch.stack(feeds, 1)
        hiddens, cells = [hidden], [cell]
        for depth, layer in enumerate(self.upper_decoder, 1):
            # GNMT gives the bottom layer's context to every layer above it.
            before = (part[None, :, depth].contiguous() for part in (state.hidden, state.cell))
            output, (hidden, cell) = layer(torch.cat([states, contexts], 2), tuple(before))
            states = states + output
            hiddens.append(hidden[0])
            cells.append(cell[0])
        if input_feeding:
            output = contexts
        else:
            output = self.readout(torch.cat([states, contexts], 2) if self.attention else states)
            output = output.tanh()
        logits = nn.functional.linear(self.dropout(output), self.embedding.weight, self.bias)
        gate = (
            self.gate(output).float().sigmoid()
            if self.gate
            else torch.ones_like(previous[..., None]).float()
        )
        prediction = Prediction(logits, (1 - gate) * torch.stack(attended, 1), gate[..., 0])
        return prediction, state._replace(
            hidden=torch.stack(hiddens, 1), cell=torch.stack(cells, 1), feed=feed
        )

    def _embed(self, ids: Tensor) -> Tensor:
        return self.dropout(self.embedding(ids) * self.embedding.embedding_dim**0.5)
