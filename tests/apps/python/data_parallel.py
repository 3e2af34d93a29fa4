"""Run by torchrun: trains on a share of each batch, and compares the losses with those of one process."""

import copy
import os

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("nccl", device_id=torch.cuda.current_device())
rank, ranks = dist.get_rank(), dist.get_world_size()
torch.manual_seed(0)
alone = nn.Sequential(nn.Conv2d(1, 8, 3), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 6 * 6, 10)).cuda()
shared = DistributedDataParallel(copy.deepcopy(alone))
images, labels = torch.randn(32, 1, 8, 8).cuda(), torch.randint(10, (32,)).cuda()


def train(network, share):
    optimiser = torch.optim.SGD(network.parameters(), lr=0.1, momentum=0.9)
    losses = []
    for _ in range(12):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(network(images[share]), labels[share])
        loss.backward()
        optimiser.step()
        losses.append(loss.detach())
    return torch.stack(losses)


wanted = train(alone, slice(None))
got = train(shared, slice(rank, None, ranks))
dist.all_reduce(got, dist.ReduceOp.AVG)
torch.testing.assert_close(got, wanted, rtol=1e-4, atol=1e-5)
assert got[-1] < got[0] / 2
names = [None] * ranks
dist.all_gather_object(names, f"rank {rank}")
dist.barrier()
dist.destroy_process_group()
print(*names, "agree")
