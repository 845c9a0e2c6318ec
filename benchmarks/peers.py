"""Pseudo-log-likelihood against the strongest other ways of computing it.

Every peer gets batches of equal length, so no padding, and runs the head on the masked rows alone.
Loading, compiling and exporting are not timed, and each way has one pass to warm up.

python -m benchmarks.peers --out benchmarks/results/peers.json
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import typer
from torch import Tensor

import fairkit
from benchmarks import plain
from benchmarks.harness import counting_flops, precisions, product_rate, record, timed
from benchmarks.speed import BERT, sums
from fairkit.data.catalogue import load_subset
from fairkit.data.items import sample
from fairkit.models.fast.batching import CPU_TOKENS

PAIRS, READINGS = 12, 3
Network = Callable[[Tensor, Tensor], Tensor]


class AtMasks(torch.nn.Module):
    def __init__(self, dtype: torch.dtype) -> None:
        super().__init__()
        self.network = plain.stock(BERT)[0].to(dtype).requires_grad_(False)

    def forward(self, tokens: Tensor, places: Tensor) -> Tensor:
        states = self.network.bert(tokens).last_hidden_state
        index = places[:, None, None].expand(-1, 1, states.shape[-1])
        return self.network.cls(states.gather(1, index)[:, 0]).float().log_softmax(-1)


def onnx_runtime() -> Network:
    import onnxruntime

    example = torch.ones(4, 12, dtype=torch.long), torch.ones(4, dtype=torch.long)
    shapes = {"tokens": {0: "batch", 1: "length"}, "places": {0: "batch"}}
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = torch.get_num_threads()
    settings.add_session_config_entry("session.intra_op.allow_spinning", "0")  # others run next
    with TemporaryDirectory() as folder:
        file = Path(folder, "bert.onnx")
        torch.onnx.export(AtMasks(torch.float32).eval(), example, file, dynamic_shapes=shapes)
        session = onnxruntime.InferenceSession(file, settings)
    return lambda tokens, places: torch.from_numpy(
        session.run(None, {"tokens": tokens.numpy(), "places": places.numpy()})[0]
    )


@torch.no_grad()
def in_equal_lengths(network: Network, tokenizer: Any, texts: Sequence[str]) -> list[float]:
    by_length, totals = defaultdict(list), np.zeros(len(texts))
    for number, tokens in enumerate(map(tokenizer.encode, texts)):
        by_length[len(tokens)] += [(number, tokens, at) for at in range(1, len(tokens) - 1)]
    for length, lines in by_length.items():
        for part in np.array_split(np.arange(len(lines)), -(-len(lines) * length // CPU_TOKENS)):
            numbers, tokens, places = map(
                torch.tensor, zip(*(lines[at] for at in part), strict=True)
            )
            targets = tokens.gather(1, places[:, None])
            log_p = network(tokens.scatter(1, places[:, None], tokenizer.mask_token_id), places)
            np.add.at(totals, numbers.numpy(), log_p.gather(1, targets)[:, 0].numpy())
    return totals.tolist()


def main(out: Path | None = None) -> None:
    texts = [text for item in sample(load_subset("crows/all"), PAIRS) for text in item.texts]
    model, rates = fairkit.load(BERT), defaultdict(list)
    peer = partial(in_equal_lengths, tokenizer=model.tokenizer, texts=texts)

    def ours(precision: Any) -> list[float]:
        with model.computing(precision), counting_flops(model.network) as counts:
            seconds, scores = timed(partial(sums, model, texts))
        rates[precision].append(sum(counts) / seconds)
        return scores

    with redirect_stdout(sys.stderr):  # other libraries' chatter stays out of the table
        ways = {("ONNX Runtime", "float32"): partial(peer, onnx_runtime())}
        for precision in precisions():
            network = AtMasks(getattr(torch, precision)).eval()
            ways["transformers", precision] = partial(peer, network)
            ways["fairkit", precision] = partial(ours, precision)
        compiled = torch.compile(network, dynamic=True, options={"freezing": True})
        ways["torch.compile", precision] = partial(peer, compiled)
        scores = {name: way() for name, way in ways.items()}
        # In turns, so that a drift in the machine's speed touches every way alike.
        turns = [{name: timed(way)[0] for name, way in ways.items()} for _ in range(READINGS)]
    seconds = {name: float(np.median([each[name] for each in turns])) for name in ways}
    rows = []
    for way, precision in sorted(ways, key=lambda name: (name[1] != "float32", -seconds[name])):
        share = np.median(rates[precision]) / product_rate(precision) if way == "fairkit" else None
        rows.append(
            {
                "Way": way,
                "Precision": precision,
                "Seconds": round(seconds[way, precision], 1),
                "fairkit's speed-up": round(
                    seconds[way, precision] / seconds["fairkit", precision], 2
                ),
                "Share of the bare product's rate": f"{share:.0%}" if share else "–",
                "Largest gap (nats)": plain.largest_gap(
                    scores["transformers", "float32"], scores[way, precision]
                ),
            }
        )
    record(rows, out)


if __name__ == "__main__":
    typer.run(main)
