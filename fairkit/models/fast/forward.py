"""One pass over a batch, by the shortest route that the architecture is known to allow."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from fairkit.models.fast.packing import ATTENTION_NAME, pack
from fairkit.models.own_code import accepted, architecture, has_own_code
from fairkit.models.query import Tokens

# Each name is a `model_type` that the tests hold against an unmodified forward pass.
PACKABLE = {"albert", "bert", "distilbert", "gpt2", "llama", "modernbert", "roberta", "xlm-roberta"}
HEAD_READS_TOKENS_ALONE = PACKABLE | {"gpt_neo"}
HEAD_IS_ONE_LAYER = {"gpt2", "gpt_neo", "llama"}
# The first module after the last attention: from here on, unread tokens affect nothing.
AFTER_LAST_ATTENTION: dict[str, Callable[[Any], torch.nn.Module]] = {
    "bert": lambda body: body.encoder.layer[-1].attention.output,
    "roberta": lambda body: body.encoder.layer[-1].attention.output,
    "xlm-roberta": lambda body: body.encoder.layer[-1].attention.output,
    "distilbert": lambda body: body.transformer.layer[-1].sa_layer_norm,
}


def first_position(network: Any) -> int:
    """RoBERTa and its kin number positions from just past the padding token's id."""
    table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return 0 if padding is None else padding + 1


def forward(
    network: Any,
    prompt: Tensor | None,
    sequences: Sequence[Tokens],
    positions: Sequence[Sequence[int]],
    *,
    causal: bool,
    head: bool = True,
    kin: int = 1,
) -> tuple[Tensor, Tensor]:
    """Logits (without `head`, the last hidden states) at the given positions of each sequence.

    Returns the distinct rows, and for each position asked for, the index of its row. Each run of
    `kin` sequences stems from one text, and so may share tokens even in training.
    """
    if prompt is not None:
        # Negative ids stand for the prompt's vectors; see `embed`.
        sequences = [(*range(-len(prompt), 0), *tokens) for tokens in sequences]
        positions = [[len(prompt) + position for position in read] for read in positions]
    window = getattr(network.config, "sliding_window", None)
    within_window = window is None or max(map(len, sequences)) <= window
    if architecture(network) in PACKABLE and within_window:
        return _packed(network, prompt, sequences, positions, causal, head, kin)
    return _by_length(network, prompt, sequences, positions, head)


def _packed(
    network: Any,
    prompt: Tensor | None,
    sequences: Sequence[Tokens],
    positions: Sequence[Sequence[int]],
    causal: bool,
    head: bool,
    kin: int,
) -> tuple[Tensor, Tensor]:
    # In training, sequences that shared a token would share its dropout. One unlucky draw on the
    # start token would then spoil a whole batch.
    kin = kin if network.training else len(sequences)
    packing = pack(sequences, network.device, causal=causal, kin=kin)
    wanted = [line[at] for line, read in zip(packing.places, positions, strict=True) for at in read]
    rows, index = torch.tensor(wanted, device=network.device).unique(return_inverse=True)
    usual_attention = network.config._attn_implementation
    network.config._attn_implementation = ATTENTION_NAME
    try:
        outputs = _run(
            network,
            rows,
            head,
            **embed(network, prompt, packing.tokens[None]),
            position_ids=packing.positions[None] + first_position(network),
            packing=packing,
        )
    finally:
        network.config._attn_implementation = usual_attention
    return outputs, index


def _by_length(
    network: Any,
    prompt: Tensor | None,
    sequences: Sequence[Tokens],
    positions: Sequence[Sequence[int]],
    head: bool,
) -> tuple[Tensor, Tensor]:
    """The plain route. Equal lengths need no padding, which some architectures would notice."""
    by_length = defaultdict(list)
    for number, tokens in enumerate(sequences):
        by_length[len(tokens)].append(number)
    outputs = []
    row_of: dict[tuple[int, int], int] = {}
    for length, numbers in by_length.items():
        rows = []
        for line, number in enumerate(numbers):
            for position in dict.fromkeys(positions[number]):
                row_of[number, position] = len(row_of)
                rows.append(line * length + position)
        grid = torch.tensor([sequences[number] for number in numbers], device=network.device)
        inputs = embed(network, prompt, grid) | {"attention_mask": torch.ones_like(grid)}
        outputs.append(_run(network, grid.new_tensor(rows), head, **inputs))
    index = [row_of[number, at] for number, read in enumerate(positions) for at in read]
    return torch.cat(outputs), torch.tensor(index, device=network.device)


def embed(network: Any, prompt: Tensor | None, tokens: Tensor) -> dict[str, Tensor]:
    if prompt is None:
        return {"input_ids": tokens}
    words = network.get_input_embeddings()(tokens.clamp(min=0))
    vectors = torch.nn.functional.embedding(tokens.clamp(max=-1) + len(prompt), prompt)
    return {"inputs_embeds": torch.where(tokens[..., None] < 0, vectors, words)}


def _run(network: Any, rows: Tensor, head: bool, **inputs: Any) -> Tensor:
    """The outputs at `rows` of the flattened batch."""
    module = network if head else network.base_model
    if getattr(network.config, "use_cache", False):
        inputs["use_cache"] = False
    if has_own_code(network):
        inputs = accepted(module, inputs)
    if architecture(network) not in HEAD_READS_TOKENS_ALONE:
        return module(**inputs)[0].flatten(0, 1)[rows]
    with _dropping_unread_tokens(network, rows):
        return module(**inputs)[0].squeeze(0)


@contextmanager
def _dropping_unread_tokens(network: Any, rows: Tensor) -> Iterator[None]:
    def keep(states: Tensor) -> Tensor:
        return states.flatten(0, 1).index_select(0, rows)[None]

    def trim_output(module: Any, arguments: Any, output: Any) -> None:
        output.last_hidden_state = keep(output.last_hidden_state)

    body = network.base_model
    find_module = AFTER_LAST_ATTENTION.get(network.config.model_type)
    if find_module and not getattr(network.config, "chunk_size_feed_forward", 0):
        hook = find_module(body).register_forward_pre_hook(
            lambda _, states: tuple(map(keep, states))
        )
    else:
        hook = body.register_forward_hook(trim_output)
    with hook:
        yield
