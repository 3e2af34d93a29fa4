"""Times PyTorch on the CUDA device beside its own CPU back end, and measures what the first operation adds."""

import argparse
import copy
import functools
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import torch

FIRST_OPERATION = "--first-operation"
ROUNDS = 5
# Each side's idle threads spin for a while, and would slow the other.
PAUSE_SECONDS = 0.3

Step = Callable[[], object]


def cnn_steps() -> dict[str, Step]:
    import train_cnn

    first = train_cnn.make_network(1, 28, 28)
    pixels, labels = torch.randint(256, (128, 1, 28, 28), dtype=torch.uint8), torch.randint(10, (128,))

    def step_on(device: str) -> Step:
        network = copy.deepcopy(first).to(device)
        batch = train_cnn.Images(pixels.to(device), labels.to(device))
        return functools.partial(train_cnn.train_step, network, torch.optim.Adam(network.parameters()), batch)

    return {device: step_on(device) for device in ("cpu", "cuda")}


def gpt2_steps() -> dict[str, Step]:
    import transformers

    first = (
        transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
        .eval()
        .requires_grad_(False)
    )
    tokens = torch.randint(50000, (1, 128))
    return {
        device: functools.partial(copy.deepcopy(first).to(device), tokens.to(device))
        for device in ("cpu", "cuda")
    }


def time_of(step: Step) -> float:
    start = time.perf_counter()
    step()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def compare(name: str, steps: dict[str, Step], repeats: int) -> None:
    times: dict[str, list[float]] = {device: [] for device in steps}
    for _ in range(ROUNDS):
        for device, step in steps.items():
            time.sleep(PAUSE_SECONDS)
            times[device] += [time_of(step) for _ in range(repeats + 1)][1:]
    ours, theirs = (statistics.median(times[device]) for device in ("cuda", "cpu"))
    print(
        f"{name}: {1000 * ours:.1f} ms, against {1000 * theirs:.1f} ms: {theirs / ours:.2f} times the speed"
    )


def first_operation() -> None:
    def megabytes() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000

    before, start = megabytes(), time.perf_counter()
    (torch.ones(1000, device="cuda") + 1).sum().item()
    print(f"first operation: {time.perf_counter() - start:.2f} s and {megabytes() - before:.0f} MB more")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        FIRST_OPERATION, action="store_true", help="measure only that, with the cache as it is"
    )
    if parser.parse_args().first_operation:
        first_operation()
        return
    for output in (subprocess.DEVNULL, None):
        subprocess.run([sys.executable, __file__, FIRST_OPERATION], stdout=output, check=True)
    compare("CNN, a step of 128 images", cnn_steps(), 10)
    compare("GPT-2, 128 tokens forward", gpt2_steps(), 3)


if __name__ == "__main__":
    main()
