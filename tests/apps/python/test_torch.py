"""PyTorch on the CUDA device, beside its own CPU back end."""

import copy
import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import train_cnn
import transformers
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import cross_entropy, scaled_dot_product_attention
from torch.profiler import ProfilerActivity, profile
from torch.utils.cpp_extension import load

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_close(got, wanted, tolerance):
    torch.testing.assert_close(
        got, wanted, rtol=tolerance, atol=tolerance, check_device=False, check_dtype=False
    )


def run_trainer(*arguments):
    return subprocess.run(
        [sys.executable, train_cnn.__file__, *arguments], capture_output=True, text=True, check=False
    )


def test_cnn_learns_fashion_mnist():
    output = run_trainer(FASHION_MNIST).stdout
    print(output)
    assert float(re.search(r"accuracy ([\d.]+)%", output)[1]) >= 85


def test_trainer_reads_cifar_and_refuses_a_cut_file(tmp_path):
    records = torch.randint(256, (20, 3073), dtype=torch.uint8)
    records[:, 0] = torch.arange(20) % 10
    folder = tmp_path / "données 1"
    folder.mkdir()
    for name in ("data_batch_1.bin", "test_batch.bin"):
        (folder / name).write_bytes(records.numpy().tobytes())
    train, _ = train_cnn.read_folder(folder)
    assert train.labels[13] == 3
    assert train.pixels[13, 2, 1, 5] == records[13, 1 + 2 * 1024 + 32 + 5]
    assert "images per second" in run_trainer(folder).stdout

    (folder / "test_batch.bin").write_bytes(bytes(3000))
    assert "test_batch.bin is not made of CIFAR-10's records" in run_trainer(folder).stderr


def make_mlp(channels, rows, columns):
    return nn.Sequential(nn.Flatten(), nn.Linear(channels * rows * columns, 64), nn.ReLU(), nn.Linear(64, 10))


@pytest.mark.parametrize("make_network", [make_mlp, train_cnn.make_network])
def test_losses_are_the_cpus(make_network):
    pixels, labels = train_cnn.read_fashion_mnist(FASHION_MNIST, "t10k")
    first = make_network(*pixels.shape[1:])

    def losses_on(device):
        network = copy.deepcopy(first).to(device)
        optimiser = torch.optim.SGD(network.parameters(), lr=0.01)
        batch = train_cnn.Images(pixels[:16].to(device), labels[:16].long().to(device))
        return torch.stack([train_cnn.train_step(network, optimiser, batch) for _ in range(5)])

    losses = losses_on("cuda")
    assert_close(losses, losses_on("cpu"), 1e-3)
    assert losses[-1] < losses[0]


@torch.no_grad()
def test_resnet18_gives_the_cpus_logits():
    network = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-18").eval()
    images = torch.randn(2, 3, 224, 224)
    wanted = network(images).logits
    assert_close(network.cuda()(images.cuda()).logits, wanted, 1e-3)


@torch.no_grad()
def test_gpt2_gives_the_cpus_logits():
    name = "openai-community/gpt2"
    tokens = transformers.AutoTokenizer.from_pretrained(name)(
        "The best thing about a laptop is", return_tensors="pt"
    )
    network = transformers.AutoModelForCausalLM.from_pretrained(name).eval()
    wanted = network(**tokens).logits
    assert_close(network.cuda()(**tokens.to("cuda")).logits, wanted, 1e-3)


@pytest.mark.parametrize(
    ("backend", "dtype", "tolerance"),
    [
        (SDPBackend.FLASH_ATTENTION, torch.float16, 1e-2),
        (SDPBackend.FLASH_ATTENTION, torch.bfloat16, 5e-2),
        (SDPBackend.EFFICIENT_ATTENTION, torch.float32, 1e-4),
    ],
)
def test_fused_attention_and_its_gradients(backend, dtype, tolerance):
    inputs = torch.randn(3, 2, 2, 70, 32).to(dtype)

    def results_of(packed):
        output = scaled_dot_product_attention(*packed.requires_grad_(), is_causal=True)
        return output, *torch.autograd.grad(output.square().sum() / 2, packed)

    with sdpa_kernel(backend):
        got = results_of(inputs.cuda())
    assert_close(got, results_of(inputs.float()), tolerance)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_transformer_trains_with_autocast(dtype):
    layer = nn.TransformerEncoderLayer(
        64, 2, 128, dropout=0, activation="gelu", batch_first=True, norm_first=True
    )
    first = nn.Sequential(nn.Embedding(96, 64), layer, nn.Linear(64, 96))
    tokens = torch.randint(96, (4, 33))

    def losses_on(device):
        network, text = copy.deepcopy(first).to(device), tokens.to(device)
        optimiser = torch.optim.AdamW(network.parameters(), lr=3e-3)
        scaler = torch.amp.GradScaler(init_scale=256, enabled=device == "cuda" and dtype == torch.float16)
        for _ in range(4):
            with torch.autocast("cuda", dtype, enabled=device == "cuda"):
                loss = cross_entropy(network(text[:, :-1]).flatten(0, 1), text[:, 1:].flatten())
            optimiser.zero_grad()
            scaler.scale(loss).backward()
            scaler.step(optimiser)
            scaler.update()
            yield loss.item()

    losses = list(losses_on("cuda"))
    assert_close(losses, list(losses_on("cpu")), 1e-2)
    assert losses[-1] < losses[0] - 0.3


@torch.no_grad()
def test_graph_replays_on_new_inputs():
    network = train_cnn.make_network(1, 12, 12).eval()
    on_device, images = copy.deepcopy(network).cuda(), torch.zeros(4, 1, 12, 12, device="cuda")
    on_device(images)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        logits = on_device(images)
    for fresh in torch.randn(2, *images.shape):
        images.copy_(fresh)
        graph.replay()
        assert_close(logits, network(fresh), 1e-4)


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_compiled_network_gives_the_cpus_gradients(mode):
    network = nn.Sequential(
        nn.Linear(50, 70), nn.GELU(), nn.LayerNorm(70), nn.Linear(70, 10), nn.LogSoftmax(1)
    )
    compiled = torch.compile(copy.deepcopy(network).cuda(), mode=mode, fullgraph=True)

    def gradients(function, inputs):
        return torch.autograd.grad(function(inputs)[:, 3].mean(), list(function.parameters()))

    for inputs in torch.randn(4, 33, 50):
        torch.compiler.cudagraph_mark_step_begin()
        assert_close(gradients(compiled, inputs.cuda()), gradients(network, inputs), 1e-4)


def test_profiler_gives_kernels_to_their_operators():
    images, weights = torch.randn(8, 4, 32, 32), torch.randn(4, 4, 3, 3).cuda()
    with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) as profiler:
        torch.conv2d(images.cuda(), weights).sin()
    rows = {row.key: row for row in profiler.key_averages()}
    assert rows["aten::cudnn_convolution"].self_device_time_total > 0
    assert rows["aten::sin"].self_device_time_total > 0
    assert rows["Memcpy HtoD (Pageable -> Device)"].count == 1
    assert any("sin_kernel_cuda" in name for name in rows)


def test_extension_is_built_by_our_compiler(tmp_path):
    extension = load("scaled", [Path(__file__).with_name("extension.cu")], build_directory=str(tmp_path))
    for dtype in (torch.float16, torch.float32):
        values = torch.arange(300, dtype=dtype)
        assert torch.equal(extension.scaled(values.cuda(), 3).cpu(), values * 3)


def test_data_parallel_on_two_ranks():
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
    ]
    script = Path(__file__).with_name("data_parallel.py")
    output = subprocess.run(
        [*launcher, script], stdout=subprocess.PIPE, text=True, check=True, timeout=600
    ).stdout
    assert output.count("agree") == 2
