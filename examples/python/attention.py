"""Attention as one Triton kernel, checked against PyTorch and timed.

    anywarp run -- python attention.py

Each program takes a tile of queries past all the keys that it may see. It keeps a running maximum and a running
sum for each query, so the matrix of scores never reaches memory.
"""

import argparse
import sys
import time

import torch
import triton
import triton.language as tl
from torch import Tensor

TILE = 32
LOG2_E = 1.4426950408889634


@triton.jit
def attend(
    queries: tl.tensor,
    keys: tl.tensor,
    values: tl.tensor,
    output: tl.tensor,
    length: int,
    scale: tl.constexpr,
    width: tl.constexpr,
    tile: tl.constexpr,
    is_causal: tl.constexpr,
) -> None:
    head = tl.program_id(1).to(tl.int64) * length * width + tl.arange(0, width)[None, :]
    rows = tl.program_id(0) * tile + tl.arange(0, tile)[:, None]
    query = tl.load(queries + head + rows * width, mask=rows < length, other=0)

    highest = tl.full([tile, 1], float("-inf"), tl.float32)
    total = tl.zeros([tile, 1], tl.float32)
    mixture = tl.zeros([tile, width], tl.float32)
    for first in range(0, (tl.program_id(0) + 1) * tile if is_causal else length, tile):
        seen = first + tl.arange(0, tile)
        places = head + seen[:, None] * width
        key = tl.load(keys + places, mask=seen[:, None] < length, other=0)
        value = tl.load(values + places, mask=seen[:, None] < length, other=0)
        is_visible = seen[None, :] <= (rows if is_causal else length - 1)
        scores = tl.where(is_visible, tl.dot(query, tl.trans(key)) * scale, float("-inf"))

        raised = tl.maximum(highest, tl.max(scores, 1, keep_dims=True))
        weights, fading = tl.exp2(scores - raised), tl.exp2(highest - raised)
        total = total * fading + tl.sum(weights, 1, keep_dims=True)
        mixture = tl.dot(weights.to(value.dtype), value, mixture * fading)
        highest = raised
    tl.store(output + head + rows * width, mixture / total, mask=rows < length)


def attention(queries: Tensor, keys: Tensor, values: Tensor, is_causal: bool = False) -> Tensor:
    """All three have the shape (..., length, width)."""
    *_, length, width = queries.shape
    if not queries.shape == keys.shape == values.shape or width not in (16, 32, 64, 128):
        raise ValueError("the three shapes must be the same, with a width of 16, 32, 64 or 128")
    inputs = [tensor.contiguous() for tensor in (queries, keys, values)]
    output = torch.empty_like(inputs[0])
    grid = (triton.cdiv(length, TILE), queries.shape[:-2].numel())
    attend[grid](*inputs, output, length, LOG2_E / width**0.5, width, TILE, is_causal, num_warps=2)
    return output


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--heads", type=int, default=8)
    parser.add_argument("--length", type=int, default=500)
    parser.add_argument("--width", type=int, default=64, choices=(16, 32, 64, 128))
    options = parser.parse_args()
    if min(options.heads, options.length) < 1:
        parser.error("--heads and --length must be at least 1")

    torch.manual_seed(0)
    inputs = torch.randn(3, options.heads, options.length, options.width).half()
    queries, keys, values = inputs.cuda()
    for is_causal in (False, True):
        wanted = torch.nn.functional.scaled_dot_product_attention(*inputs.float(), is_causal=is_causal)
        error = float((attention(queries, keys, values, is_causal).cpu() - wanted).abs().max())
        start = time.perf_counter()
        attention(queries, keys, values, is_causal)
        torch.cuda.synchronize()
        milliseconds = 1000 * (time.perf_counter() - start)
        print(
            f"{'causal' if is_causal else 'full'}: {milliseconds:.1f} ms, at most {error:.1e} from PyTorch's result"
        )
        if not error < 1e-2:
            sys.exit("error: the results differ")


if __name__ == "__main__":
    main()
