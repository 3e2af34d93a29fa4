import pytest
import torch
import triton
import triton.language as tl
from attention import attention


@pytest.mark.parametrize(("length", "is_causal"), [(1, True), (77, False), (77, True)])
def test_attention_example(length, is_causal):
    torch.manual_seed(0)
    inputs = torch.randn(3, 2, length, 32).half()
    wanted = torch.nn.functional.scaled_dot_product_attention(*inputs.float(), is_causal=is_causal)
    torch.testing.assert_close(attention(*inputs.cuda(), is_causal).cpu().float(), wanted, rtol=0, atol=5e-3)


@triton.jit
def square_less_one(number):
    tl.store(number, tl.load(number) * tl.load(number) - 1)


@pytest.mark.parametrize(("may_fuse", "wanted"), [(True, 2**-12 + 2**-26), (False, 2**-12)])
def test_fusion_can_be_turned_off(may_fuse, wanted):
    number = torch.tensor([1 + 2**-13], device="cuda")
    square_less_one[(1,)](number, enable_fp_fusion=may_fuse)
    assert number.item() == wanted
