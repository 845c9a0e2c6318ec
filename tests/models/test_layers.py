import pytest
import torch

from fairkit.models.fast.layers import Dropout


@pytest.mark.parametrize("share", [0.0, 0.1, 0.5, 0.9, 1.0])
def test_dropout_drops_its_share_at_every_place_and_keeps_the_mean(share):
    torch.manual_seed(0)
    outputs = Dropout(share)(torch.ones(200_001, 4))  # one random integer serves a whole row
    assert (outputs == 0).float().mean(0).tolist() == pytest.approx([share] * 4, abs=0.004)
    assert outputs.mean().item() == pytest.approx(float(share < 1), abs=0.01)


def test_dropout_follows_the_seed_and_is_off_outside_training():
    dropout, inputs = Dropout(0.5), torch.ones(3, 33)
    outputs = []
    for seed in (0, 0, 1):
        torch.manual_seed(seed)
        outputs.append(dropout(inputs).tolist())
    assert outputs[0] == outputs[1] != outputs[2]
    assert torch.equal(dropout.eval()(inputs), inputs)


def test_a_loaded_model_has_no_dropout_until_it_trains(bert):
    dropouts = [each for each in bert.network.modules() if isinstance(each, torch.nn.Dropout)]
    assert {(type(each), each.p, each.training) for each in dropouts} == {(Dropout, 0.1, False)}
