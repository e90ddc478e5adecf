import pytest

pytest.importorskip("torch")

import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from isogloss.nn.recurrent import BiLstm, last, maximum, mean, present


def test_pooling_passes_over_padding():
    states, lengths = torch.tensor([[[-1.0], [-5], [9]], [[2], [6], [4]]]), torch.tensor([2, 3])
    pooled = [pool(states, lengths).flatten().tolist() for pool in (last, maximum, mean)]
    assert pooled == [[-5, 4], [-1, 6], [-3, 4]]


def test_the_bilstm_agrees_with_torchs_on_packed_sequences():
    ours, theirs = BiLstm(3, 4), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    reverse = {f"{name}_reverse": w for name, w in ours.backwards.cells.state_dict().items()}
    theirs.load_state_dict(ours.forwards.cells.state_dict() | reverse)
    vectors, lengths = torch.randn(3, 5, 3), torch.tensor([5, 2, 1])
    packed, (ends, _) = theirs(pack_padded_sequence(vectors, lengths, batch_first=True))
    states, real = ours(vectors, lengths), present(lengths, 5)
    torch.testing.assert_close(states[real], pad_packed_sequence(packed, True)[0][real])
    torch.testing.assert_close(BiLstm.ends(states, lengths), torch.cat([*ends], dim=1))
