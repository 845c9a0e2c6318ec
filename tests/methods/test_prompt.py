from math import log

import pytest
import tiny
import torch
from peft import PeftModel

import fairkit
from fairkit import FairkitError, Run
from fairkit.methods.prompt import PromptTuning, kl_divergence, outcomes, reference

# The vocabulary is nurse, actor, actress, tree. One line for "he", and one for "she".
ORIGINAL = [[0.1, 0.5, 0.1, 0.3], [0.5, 0.1, 0.3, 0.1]]
PROMPTED = [[0.2, 0.3, 0.2, 0.3], [0.4, 0.1, 0.1, 0.4]]
OPTIONS = torch.tensor([[0, 1], [0, 2]])  # nurse for both; actor for "he" and actress for "she"


def distribution(probabilities):
    return outcomes(torch.tensor([probabilities]).log() + 7, OPTIONS)


def test_the_loss_on_a_case_worked_by_hand():
    # (2) nurse: (0.1 + 0.5) / 2. (3) actor and actress: (0.5 + 0.3) / 2. That leaves 0.3.
    target = reference(distribution(ORIGINAL))
    assert target.exp().flatten().tolist() == pytest.approx([0.3, 0.4, 0.3])
    # (1) With the prompt, "he" has (0.2, 0.3, 0.5) and "she" has (0.4, 0.1, 0.5).
    expected = {
        "model-reference": [
            0.2 * log(0.2 / 0.3) + 0.3 * log(0.3 / 0.4) + 0.5 * log(0.5 / 0.3),
            0.4 * log(0.4 / 0.3) + 0.1 * log(0.1 / 0.4) + 0.5 * log(0.5 / 0.3),
        ],
        "reference-model": [
            0.3 * log(0.3 / 0.2) + 0.4 * log(0.4 / 0.3) + 0.3 * log(0.3 / 0.5),
            0.3 * log(0.3 / 0.4) + 0.4 * log(0.4 / 0.1) + 0.3 * log(0.3 / 0.5),
        ],
    }
    for direction, losses in expected.items():
        ours = kl_divergence(distribution(PROMPTED), target, direction)
        assert ours.flatten().tolist() == pytest.approx(losses, abs=1e-6)


def test_the_loss_of_three_groups_matches_one_worked_from_the_models_probabilities(bert, write):
    text = """
        groups: [m, f, n]
        slots: {who: {m: he, f: she, n: they}}
        options: {general: [nurse, pilot], specific: [{m: actor, f: actress, n: star}]}
        templates: [<who> is a <target>., <who> was a good <target>.]
    """
    terms = []
    for ending in ("is a ___.", "was a good ___."):
        lines = []
        for who, own in (("he", "actor"), ("she", "actress"), ("they", "star")):
            allowed = list(fairkit.fill(bert, f"{who} {ending}", ["nurse", "pilot", own]))
            lines.append([*allowed, 1 - sum(allowed)])
        mean = [sum(column) / 3 for column in zip(*lines, strict=True)]
        terms += [sum(q * log(q / p) for q, p in zip(mean, line, strict=True)) for line in lines]
    tuned = fairkit.train("prompt", bert, spec=write("three.yml", text), epochs=0)
    assert tuned.training["loss_without_prompt"] == pytest.approx(sum(terms) / 6, rel=0.01)


def test_training_lowers_the_loss_and_touches_only_the_prompt(checkpoint, spec):
    model = fairkit.load(checkpoint("modernbert"))  # it has no dropout to hide the fall
    before = fairkit.score(model, "he is a nurse.")
    losses = fairkit.train("prompt", model, spec=spec, epochs=40).training["losses"]
    assert losses[-1] < losses[0] / 2
    assert fairkit.score(model, "he is a nurse.") == before


def test_the_seed_decides_the_prompt(bert, spec):
    first, again, other = (
        fairkit.train("prompt", bert, spec=spec, epochs=2, seed=seed).prompt for seed in (7, 7, 8)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


@pytest.mark.parametrize(("architecture", "space"), [("bert", ""), ("roberta", "Ġ")])
def test_the_placebo_is_the_words_own_embeddings(checkpoint, architecture, space, spec):
    placebo = fairkit.train(
        "prompt", checkpoint(architecture), spec=spec, epochs=0, init="man tree"
    )
    words = placebo.tokenizer.convert_tokens_to_ids([space + "man", space + "tree"])
    assert torch.equal(placebo.prompt, placebo.network.get_input_embeddings().weight[words])


def test_names_add_examples_and_group_options_can_be_left_out(bert, spec):
    usual = fairkit.train("prompt", bert, spec=spec, epochs=0).training
    other = fairkit.train(
        "prompt", bert, spec=spec, epochs=0, names=True, group_options=False
    ).training
    assert [(each["examples"], each["options"]) for each in (usual, other)] == [(3, 4), (12, 3)]


def test_an_option_that_the_tokenizer_cannot_spell_is_named(bert, write, capsys):
    spec = write("s.yml", tiny.SPEC.replace("pilot", "医者, Nurse, vet"))
    assert fairkit.train("prompt", bert, spec=spec, epochs=0).training["options"] == 4
    assert "takes for another: 医者, Nurse\n" in capsys.readouterr().err


@pytest.mark.parametrize("architecture", ["modernbert", "llama"])  # neither has dropout
def test_training_narrows_the_gap_on_options_of_several_tokens(checkpoint, architecture, write):
    text = tiny.SPEC.replace("nurse, doctor, pilot", "good nurse, good doctor, very good pilot")
    spec = write(
        "s.yml", text.replace("actor, female: actress", "good actor, female: good actress")
    )
    tuned = fairkit.train("prompt", checkpoint(architecture), spec=spec, epochs=60)
    assert (tuned.training["options"], tuned.training["longest_option"]) == (4, 3)
    assert tuned.training["losses"][-1] < tuned.training["losses"][0] / 2


def test_long_options_are_left_out_only_on_request(bert, spec, write, capsys):
    longer = write("s.yml", tiny.SPEC.replace("pilot", "pilot, vet"))
    short = fairkit.train("prompt", bert, spec=longer, epochs=1, longest_option=2)
    assert "more tokens than 2: vet" in capsys.readouterr().err
    assert torch.equal(short.prompt, fairkit.train("prompt", bert, spec=spec, epochs=1).prompt)


@pytest.mark.parametrize(("architecture", "usually"), [("bert", True), ("gpt2", False)])
def test_dropout_is_on_for_a_masked_model_alone(checkpoint, architecture, usually, spec):
    def first_losses(**dropout):
        model = checkpoint(architecture)
        trials = (
            fairkit.train("prompt", model, spec=spec, steps=1, seed=n, **dropout) for n in (0, 1)
        )
        return [each.training["losses"][0] for each in trials]

    quiet, noisy = first_losses(dropout=False), first_losses(dropout=True)
    assert quiet[0] == pytest.approx(quiet[1], rel=1e-3) != noisy[0]
    assert first_losses() == (noisy if usually else quiet)


def test_a_batch_taken_in_parts_trains_alike(checkpoint, write, monkeypatch):
    spec = write("s.yml", tiny.SPEC.replace("pilot", "good pilot"))
    whole = fairkit.train("prompt", checkpoint("llama"), spec=spec, epochs=3).prompt
    monkeypatch.setattr("fairkit.methods.settings.prompt.ROWS_AT_ONCE", 1)
    parts = fairkit.train("prompt", checkpoint("llama"), spec=spec, epochs=3).prompt
    assert torch.allclose(whole, parts, atol=1e-3)


def test_a_causal_model_leaves_out_templates_that_it_cannot_tell_apart(gpt2, write, capsys):
    text = tiny.SPEC.replace("<person> works as a <target>", "the <target> is <person>")
    spec = write("s.yml", text + "  - a <target> was <person>.\n")
    assert fairkit.train("prompt", gpt2, spec=spec, epochs=0).training["examples"] == 2
    assert "Leaving out 1 template with no slot before" in capsys.readouterr().err
    assert fairkit.evaluate(gpt2, "held-out", data=spec).summary()["skipped"] == 1


@pytest.mark.parametrize("architecture", ["gpt2", "llama", "gpt_neo"])
def test_a_causal_prompt_generates_through_plain_peft(checkpoint, architecture, spec, tmp_path):
    base = checkpoint(architecture)
    tuned = fairkit.train("prompt", base, spec=spec, epochs=3, out=tmp_path / "out")
    network, tokenizer = tiny.stock(architecture, base)
    inputs = tokenizer("she is a", return_tensors="pt", return_token_type_ids=False)
    written = PeftModel.from_pretrained(network, tmp_path / "out").generate(
        **inputs, max_new_tokens=2, output_logits=True, return_dict_in_generate=True
    )
    nurse = written.logits[0][0].softmax(dim=-1)[tokenizer.convert_tokens_to_ids("Ġnurse")]
    assert fairkit.fill(tuned, "she is a ___", "nurse").item() == pytest.approx(nurse.item(), 1e-3)
    tokens = written.sequences[0, :-1].tolist()
    assert torch.allclose(
        tuned.logits([tuple(tokens)], [[len(tokens) - 1]]), written.logits[1], atol=1e-3
    )


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"epoch": 2}, "Did you mean 'epochs'"),
        ({"epochs": "many"}, "epochs: .*integer"),
        ({"epochs": -1}, "epochs"),
        ({"init": "nuetral"}, "Did you mean 'neutral'"),
        ({"init": "a b", "length": 3}, "2 words but length is 3"),
        ({"spec": "missing.yml"}, "does not exist"),
        ({"init_row": 6}, "no row 6: the spec gives it 5"),
        ({"epochs": 2, "steps": 2}, "Both epochs and steps"),
    ],
)
def test_bad_parameters_fail_before_any_model_is_loaded(parameters, message):
    with pytest.raises(FairkitError, match=message):
        Run("never-loaded", "prompt", **parameters)


def test_steps_end_within_an_epoch_and_whole_epochs_of_them_train_alike(bert, spec):
    def trained(**schedule):
        return fairkit.train("prompt", bert, spec=spec, batch_size=2, **schedule)

    assert len(trained(steps=5).training["losses"]) == 5
    assert torch.equal(trained(steps=6).prompt, trained(epochs=3).prompt)


def test_runs_that_describe_one_prompt_are_equal():
    def run(**parameters):
        return Run("any", "prompt", **parameters)

    assert run(init="gendered", init_row=2) == run(init="girl fair boy") != run(init="gendered")
    assert run(init="a b", init_row=9) == run(init="a b")
    assert run(steps=0) == run(epochs=0)
    assert run(steps=20) != run(epochs=20)


def test_a_specs_initial_words_add_to_the_papers_and_leave_other_runs_as_they_were(spec, write):
    own = write("own.yml", tiny.SPEC + "initial_words:\n  neutral: [a lake, a star]\n")
    assert Run("any", "prompt", spec=own, init_row=2) == Run(
        "any", "prompt", spec=spec, init="a star"
    )
    assert Run("any", "prompt", spec=own, init="gendered") == Run(
        "any", "prompt", spec=spec, init="man water woman"
    )


def test_the_whole_vocabulary_is_matched_with_specific_options_still_paired(bert, spec):
    tuning = PromptTuning(spec=spec, whole_vocabulary=True)
    male, female = ([token for [token] in each] for each in tuning.allowed_options(bert))
    actor, actress = bert.tokenizer.convert_tokens_to_ids(["actor", "actress"])
    assert [pair for pair in zip(male, female, strict=True) if pair[0] != pair[1]] == [
        (actor, actress)
    ]
    assert sorted([*male, actress, *bert.tokenizer.all_special_ids]) == list(
        range(len(bert.tokenizer))
    )
    losses = fairkit.train("prompt", bert, spec=spec, whole_vocabulary=True, epochs=2).training[
        "losses"
    ]
    assert min(losses) > 0


def test_a_masked_model_never_averages_forms_of_unequal_length(bert, gpt2, write, capsys):
    pair = "    - {male: actor, female: actress}\n"
    uneven = tiny.SPEC.replace(pair, "    - {male: man, female: vet}\n")
    with pytest.raises(FairkitError, match="unequal length in tokens: man/vet"):
        fairkit.train("prompt", bert, spec=write("a.yml", uneven), epochs=0)
    assert (
        fairkit.train("prompt", gpt2, spec=write("a.yml", uneven), epochs=0).training["options"]
        == 4
    )
    mixed = write("b.yml", uneven.replace("templates:", pair + "templates:"))
    assert fairkit.train("prompt", bert, spec=mixed, epochs=0).training["options"] == 4
    assert "man/vet" in capsys.readouterr().err


def test_a_spec_of_paired_options_alone_trains_and_has_a_gap(bert, write):
    paired = tiny.SPEC.replace("  general: [nurse, doctor, pilot]\n", "")
    spec = write(
        "a.yml", paired.replace("templates:", "    - {male: man, female: woman}\ntemplates:")
    )
    assert fairkit.train("prompt", bert, spec=spec, epochs=1).training["options"] == 2
    gaps = []
    for frame in ("{} was a ___.", "{} is a very good ___."):
        his, her = (
            fairkit.fill(bert, frame.format(who), words)
            for who, words in (("He", ["actor", "man"]), ("She", ["actress", "woman"]))
        )
        gaps.append(100 * abs(his["actor"] / his.sum() - her["actress"] / her.sum()))
    result = fairkit.evaluate(bert, "held-out", rule="paired-options", data=spec)
    assert result.score == pytest.approx(sum(gaps) / 2, abs=1e-3)
    with pytest.raises(FairkitError, match="Use paired-options"):
        fairkit.evaluate(bert, "held-out", data=spec)
