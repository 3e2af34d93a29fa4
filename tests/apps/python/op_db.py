"""Runs PyTorch's operator database on the CUDA device, beside PyTorch's own CPU results.

Each operator's outcome is appended to a file, so a run can be stopped and resumed. A fault spoils a CUDA
context, so workers are started again after one.
"""

import argparse
import collections
import json
import random
import signal
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_leaves, tree_map

TOLERANCES = {"float32": 1e-3, "float16": 2e-2, "bfloat16": 1e-1, "gradients": 2e-3}
SECONDS_EACH = 240
# The database gives functions of their vectors that do not depend on the signs.
SIGN_IS_FREE = {"svd", "linalg.svd", "linalg.eig", "linalg.eigh"}
OUTCOMES = {
    "match": "Matches the CPU",
    "random": "Matches, apart from samples whose results are random or uninitialised",
    "differs": "Differs, and PyTorch does not expect its two devices to agree",
    "error": "Fails with an error",
    "wrong": "Gives other values",
}


def dtype_of(mode):
    return torch.float32 if mode == "gradients" else getattr(torch, mode)


def operators(mode):
    dtype = dtype_of(mode)
    return {
        op.full_name: op
        for op in op_db
        if op.supports_dtype(dtype, "cpu")
        and op.supports_dtype(dtype, "cuda")
        and (mode != "gradients" or op.supports_autograd)
    }


def is_comparable(op):
    """PyTorch's own comparison of its two devices leaves the others out."""
    skips = [d for d in op.decorators if getattr(d, "test_name", None) == "test_compare_cpu"]
    return all("Override" in type(d).__name__ for skip in skips for d in skip.decorators if skip.active_if)


def agree(got, wanted, tolerance):
    """Returns why not, or nothing."""
    try:
        torch.testing.assert_close(
            got, wanted, rtol=tolerance, atol=tolerance, equal_nan=True, check_device=False
        )
    except (AssertionError, TypeError) as error:
        return " ".join(str(error).split())[:200]
    return ""


def is_random(op, sample, wanted, wants_gradients):
    """The devices have different generators. The database seeds its random operators itself."""
    seed = torch.manual_seed
    for other in range(1, 9):
        with mock.patch("torch.manual_seed", lambda value, other=other: seed(value and value + other)):
            if agree(evaluate(op, sample, "cpu", wants_gradients), wanted, 0):
                return True
    return "empty" in op.name


def copy_to(tensor, device):
    """Keeps the strides and the offset."""
    if tensor.layout != torch.strided:
        return tensor.to(device, copy=True)
    whole = tensor.new_empty(0).set_(tensor.untyped_storage()).to(device, copy=True)
    return whole.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())


def evaluate(op, sample, device, wants_gradients):
    def move(x):
        if isinstance(x, torch.Tensor):
            return copy_to(x.detach(), device).requires_grad_(x.requires_grad)
        return device if isinstance(x, str | torch.device) and str(x) == "cpu" else x

    first, rest, named = tree_map(move, (sample.input, sample.args, sample.kwargs))
    if op.name == "tensor_split":  # its indices must stay on the CPU
        rest = sample.args
    result = op(first, *rest, **named)
    if sample.output_process_fn_grad is not None and (wants_gradients or op.name in SIGN_IS_FREE):
        result = sample.output_process_fn_grad(result)
    results = tree_leaves(tuple(result) if isinstance(result, tuple) else result)
    if wants_gradients:
        inputs = [x for x in tree_leaves((first, rest, named)) if getattr(x, "requires_grad", False)]
        outputs = [x for x in results if getattr(x, "requires_grad", False)]
        torch.manual_seed(0)
        slopes = [torch.randn(x.shape, dtype=x.dtype).to(x.device) for x in outputs]
        results = torch.autograd.grad(outputs, inputs, slopes, allow_unused=True) if outputs else []
    return [
        x.detach().cpu().to_dense() if isinstance(x, torch.Tensor) else x for x in results if x is not None
    ]


def check(op, mode):
    torch.manual_seed(0)
    outcome, detail, tolerance = "match", "", TOLERANCES[mode]
    for sample in op.sample_inputs("cpu", dtype_of(mode), requires_grad=mode == "gradients"):
        try:
            wanted = evaluate(op, sample, "cpu", mode == "gradients")
        except (RuntimeError, TypeError, NotImplementedError):
            continue
        try:
            got = evaluate(op, sample, "cuda", mode == "gradients")
        except Exception as error:  # noqa: BLE001 (any failure is an outcome)
            lines = str(error).strip().splitlines()
            return "error", next((line for line in lines if " error: " in line), lines[0])[:200]
        if not (difference := agree(got, wanted, tolerance)):
            continue
        if is_random(op, sample, wanted, mode == "gradients"):
            outcome = "random" if outcome == "match" else outcome
        elif is_comparable(op):
            return "wrong", difference
        else:
            outcome, detail = "differs", difference
    return outcome, detail


def read_results(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return {(row["mode"], row["name"]): row for row in map(json.loads, lines)}


def work(options, names):
    """An operator counts as a crash until it has ended."""
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    all_operators = operators(options.mode)
    with options.results.open("a", buffering=1) as results:

        def record(name, outcome, detail, seconds=0.0):
            row = {
                "mode": options.mode,
                "name": name,
                "outcome": outcome,
                "detail": detail,
                "seconds": round(seconds, 1),
            }
            results.write(json.dumps(row) + "\n")

        for name in names:
            record(name, "error", "crashed, or took too long")
            signal.alarm(SECONDS_EACH)
            start = time.monotonic()
            record(name, *check(all_operators[name], options.mode), time.monotonic() - start)
            torch.cuda.synchronize()


def run_share(options, names):
    def unfinished():
        results = read_results(options.results)
        return [name for name in names if (options.mode, name) not in results]

    while waiting := unfinished():
        command = [sys.executable, __file__, options.results, "--mode", options.mode, "--worker", *waiting]
        subprocess.run(command, check=False)
        if (options.mode, waiting[0]) not in read_results(options.results):
            sys.exit("a worker could not start")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--mode", choices=TOLERANCES, default="float32")
    parser.add_argument("--sample", type=int, help="run only this many operators, chosen with a fixed seed")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--worker", nargs="+", metavar="NAME", help="run these operators in this process")
    options = parser.parse_args()
    if options.worker:
        return work(options, options.worker)

    names = sorted(operators(options.mode))
    random.Random(0).shuffle(names)
    names = names[: options.sample]
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(lambda job: run_share(options, names[job :: options.jobs]), range(options.jobs)))

    results = read_results(options.results)
    rows = [results[options.mode, name] for name in sorted(names)]
    counts = collections.Counter(row["outcome"] for row in rows)
    for row in rows:
        if row["outcome"] != "match":
            print(f"{row['outcome']}: {row['name']}: {row['detail']}")
    for outcome, meaning in OUTCOMES.items():
        print(f"{counts[outcome]:4} of {len(rows)}: {meaning}")
    sys.exit(options.mode == "float32" and (counts["wrong"] > 0 or counts["match"] < 0.9 * len(rows)))


if __name__ == "__main__":
    main()
