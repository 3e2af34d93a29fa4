"""Times PyTorch on the CUDA device beside its own CPU back end, and measures what the first operation adds.

Start it with `anywarp run`. Each measurement has a process of its own, and the CPU's has none of anywarp's libraries.
"""

import functools
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import torch

ROUNDS = 3
WARM_UP_STEPS = 3
SECONDS = 2


def cnn_step(device: str) -> Callable[[], object]:
    import train_cnn

    network = train_cnn.make_network(1, 28, 28).to(device)
    pixels, labels = torch.randint(256, (128, 1, 28, 28), dtype=torch.uint8), torch.randint(10, (128,))
    batch = train_cnn.Images(pixels.to(device), labels.to(device))
    return functools.partial(train_cnn.train_step, network, torch.optim.Adam(network.parameters()), batch)


def gpt2_step(device: str) -> Callable[[], object]:
    import transformers

    transformers.logging.disable_progress_bar()
    network = (
        transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
        .eval()
        .requires_grad_(False)
    )
    return functools.partial(network.to(device), torch.randint(50000, (1, 128)).to(device))


STEPS = {"CNN, a step of 128 images": cnn_step, "GPT-2, 128 tokens forward": gpt2_step}


def median_seconds(name: str, device: str) -> float:
    step = STEPS[name](device)
    times: list[float] = []
    while sum(times[WARM_UP_STEPS:]) < SECONDS:
        start = time.perf_counter()
        step()
        torch.get_device_module(device).synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[WARM_UP_STEPS:])


def first_operation() -> str:
    def megabytes() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000

    before, start = megabytes(), time.perf_counter()
    (torch.ones(1000, device="cuda") + 1).sum().item()
    return f"first operation: {time.perf_counter() - start:.2f} s and {megabytes() - before:.0f} MB more"


def measure(name: str, device: str) -> str:
    environment = os.environ | ({"LD_PRELOAD": "", "LD_LIBRARY_PATH": ""} if device == "cpu" else {})
    return subprocess.check_output(
        [sys.executable, __file__, name, device], env=environment, text=True
    ).strip()


def main() -> None:
    if len(sys.argv) == 3:
        print(median_seconds(*sys.argv[1:]) if sys.argv[1] in STEPS else first_operation())
        return
    measure("first", "cuda")  # fills the cache
    print(measure("first", "cuda"))
    for name in STEPS:
        rounds = [[float(measure(name, device)) for device in ("cuda", "cpu")] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        print(
            f"{name}: {1000 * ours:.1f} ms, against {1000 * theirs:.1f} ms: {theirs / ours:.2f} times the speed"
        )


if __name__ == "__main__":
    main()
