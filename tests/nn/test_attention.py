import math

import pytest

pytest.importorskip("torch")

import torch

from isogloss.nn.attention import AttentionPooling, SelfAttention
from isogloss.nn.recurrent import present


def test_pooling_weights_worked_by_hand():
    pooling = AttentionPooling(1)
    torch.nn.init.constant_(pooling.query.weight, math.log(3) / math.tanh(2))
    states, lengths = torch.tensor([[[0.0], [2], [50]]]), torch.tensor([2])
    assert pooling.weights(states, lengths)[0].tolist() == pytest.approx([0.25, 0.75, 0])
    assert pooling(states, lengths).item() == pytest.approx(1.5)


def test_self_attention_agrees_with_torchs():
    ours, theirs = SelfAttention(6, 2), torch.nn.MultiheadAttention(6, 2, batch_first=True)
    theirs.in_proj_weight, theirs.in_proj_bias = ours.projections.weight, ours.projections.bias
    theirs.out_proj = ours.output
    states, lengths = torch.randn(2, 4, 6), torch.tensor([4, 2])
    hidden = ~present(lengths, 4).repeat_interleave(2, dim=0)[:, None].expand(4, 4, 4)
    expected, _ = theirs(states, states, states, attn_mask=hidden)
    torch.testing.assert_close(ours(states, lengths), expected)
