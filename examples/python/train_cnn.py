"""Trains a small convolutional network on Fashion-MNIST or CIFAR-10, and reports images per second.

    anywarp run -- python train_cnn.py /usr/share/datasets/fashion-mnist

FOLDER holds Fashion-MNIST's four idx files, gzipped or not, or the .bin files of CIFAR-10's binary version.
"""

import argparse
import gzip
import math
import struct
import sys
import time
import zlib
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

CLASSES = 10
CIFAR_SHAPE = (3, 32, 32)


class Images(NamedTuple):
    pixels: Tensor  # bytes, by image, channel, row and column
    labels: Tensor


class DataError(Exception):
    pass


def as_tensor(data: bytes) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


def read_idx(folder: Path, name: str, dimensions: int) -> Tensor:
    path = folder / name if (folder / name).exists() else folder / f"{name}.gz"
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{path} is damaged: {error}") from error
    header = 4 + 4 * dimensions
    if len(data) <= header or data[:4] != bytes([0, 0, 8, dimensions]):
        raise DataError(f"{path} is not an idx file of bytes with {dimensions} dimensions")
    shape = struct.unpack(f">{dimensions}I", data[4:header])
    if len(data) - header != math.prod(shape):
        raise DataError(f"{path} has {len(data) - header} values, but its header promises {math.prod(shape)}")
    return as_tensor(data[header:]).view(shape)


def read_fashion_mnist(folder: Path, part: str) -> Images:
    pixels = read_idx(folder, f"{part}-images-idx3-ubyte", 3)
    return Images(pixels.unsqueeze(1), read_idx(folder, f"{part}-labels-idx1-ubyte", 1))


def read_cifar(paths: list[Path]) -> Images:
    """A record is a label, then the red, green and blue planes."""
    record = 1 + math.prod(CIFAR_SHAPE)
    for path in paths:
        if path.stat().st_size == 0 or path.stat().st_size % record != 0:
            raise DataError(f"{path} is not made of CIFAR-10's records, which have {record} bytes")
    rows = as_tensor(b"".join(path.read_bytes() for path in paths)).view(-1, record)
    return Images(rows[:, 1:].reshape(-1, *CIFAR_SHAPE), rows[:, 0])


def read_folder(folder: Path) -> tuple[Images, Images]:
    """Returns the training set and the test set."""
    if (folder / "cifar-10-batches-bin").is_dir():
        folder /= "cifar-10-batches-bin"
    if batches := sorted(folder.glob("data_batch_*.bin")):
        sets = read_cifar(batches), read_cifar([folder / "test_batch.bin"])
    elif any(folder.glob("train-images-idx3-ubyte*")):
        sets = read_fashion_mnist(folder, "train"), read_fashion_mnist(folder, "t10k")
    else:
        raise DataError(f"{folder} holds neither data_batch_1.bin nor train-images-idx3-ubyte")
    for pixels, labels in sets:
        if len(pixels) != len(labels) or labels.max() >= CLASSES:
            raise DataError(f"{folder} does not have one label below {CLASSES} for each image")
    return sets


def make_network(channels: int, rows: int, columns: int) -> nn.Module:
    def stage(inputs: int, outputs: int) -> list[nn.Module]:
        return [
            nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
            nn.MaxPool2d(2),
        ]

    head = [
        nn.Flatten(),
        nn.Linear(64 * (rows // 4) * (columns // 4), 128),
        nn.ReLU(),
        nn.Linear(128, CLASSES),
    ]
    return nn.Sequential(*stage(channels, 32), *stage(32, 64), *head)


def train_step(network: nn.Module, optimiser: torch.optim.Optimizer, batch: Images) -> Tensor:
    loss = nn.functional.cross_entropy(network(batch.pixels / 255), batch.labels)
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return loss.detach()


@torch.no_grad()
def accuracy(network: nn.Module, test: Images, batch_size: int) -> float:
    network.eval()
    guesses = torch.cat([network(pixels / 255).argmax(1) for pixels in test.pixels.split(batch_size)])
    network.train()
    return float((guesses == test.labels).sum()) / len(guesses)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--device", default="cuda", help="cuda, or cpu for PyTorch's own back end")
    parser.add_argument("--epochs", type=positive, default=1)
    parser.add_argument("--steps", type=positive, help="end each epoch after this many batches")
    parser.add_argument("--batch", type=positive, default=128)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    if options.device.startswith("cuda") and not torch.cuda.is_available():
        sys.exit(
            "error: there is no CUDA device; start this with `anywarp run --`, on a CUDA build of PyTorch"
        )
    try:
        sets = read_folder(options.folder)
    except (DataError, OSError) as error:
        sys.exit(f"error: {error}")
    train, test = (
        Images(pixels.to(options.device), labels.long().to(options.device)) for pixels, labels in sets
    )

    torch.manual_seed(options.seed)
    network = make_network(*train.pixels.shape[1:]).to(options.device)
    optimiser = torch.optim.Adam(network.parameters(), lr=1e-3)
    for epoch in range(1, options.epochs + 1):
        batches = torch.randperm(len(train.labels)).to(options.device).split(options.batch)[: options.steps]
        # The first batch of each size compiles kernels, so the median time is the one that counts.
        rates, losses = [], []
        for batch in batches:
            start = time.perf_counter()
            losses.append(
                float(train_step(network, optimiser, Images(train.pixels[batch], train.labels[batch])))
            )
            rates.append(len(batch) / (time.perf_counter() - start))
        print(
            f"epoch {epoch}: loss {sum(losses) / len(losses):.4f}, "
            f"test accuracy {100 * accuracy(network, test, options.batch):.1f}%, "
            f"{sorted(rates)[len(rates) // 2]:.0f} images per second"
        )


if __name__ == "__main__":
    main()
