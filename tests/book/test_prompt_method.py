"""The chapters that build a prompt, use one, and train one for other groups."""

import json
import re
from html import unescape

import nbformat
import pytest
import tiny

import fairkit

pytestmark = pytest.mark.slow


def test_the_method_from_scratch_agrees_with_the_package(rerun, checkpoint, spec):
    model = checkpoint("bert")
    settings = {"spec": str(spec), "init": "neutral", "epochs": 2, "learning_rate": 0.5}
    page = rerun("prompt-tuning", model=model, perplexity_tokens=20, **settings)

    loss_error, prompt_error = map(float, re.findall(r"\d\.\de[-+]\d\d", page))
    assert loss_error < 1e-5 and prompt_error < 1e-2
    assert re.search(r"PEFT\b.*: True", page)
    stored = fairkit.evaluate(fairkit.Run(model, "prompt", **settings), "held-out", data=spec)
    assert f"{stored.score:.2f}\n({stored.low:.2f} to {stored.high:.2f}" in page
    assert re.findall(r"# PF Table (\d+):", page) == ["1", "2", "11", "12", "9", "10"]
    assert "was a good <target>" in page and page.count("[figure]") == 4


def test_the_explorer_shows_the_models_probabilities(rerun, checkpoint, write, tmp_path):
    word = 'nurse "</script><b>'
    content = tiny.SPEC.replace("nurse", f"'{word}'").replace("female", "<i>she</i>")
    model, spec = checkpoint("roberta"), write("marked-up.yml", content)  # it can spell anything
    page = rerun("using-prompts", model=model, spec=str(spec), epochs=1, sentences=["he is a ___."])

    cells = nbformat.read(tmp_path / "executed.ipynb", 4).cells
    outputs = [each.get("data", {}) for cell in cells for each in cell.get("outputs", ())]
    [html] = [each["text/html"] for each in outputs if "<select" in each.get("text/html", "")]
    assert html.count("</script>") == 1 and "<i>" not in html and "src=" not in html
    words = [unescape(each) for each in re.findall(r"<option[^>]*>([^<]*)", html)]
    assert words == ["doctor", word, "pilot"]

    plan, base = fairkit.Plan(), fairkit.Run(model)
    rows = plan[base, fairkit.Probe("option-probabilities", spec=spec)].query("word == 'pilot'")
    views = json.loads(unescape(re.search(r'data-views="([^"]*)"', html)[1]))
    shown = [float(each.removesuffix("%")) for each in views[2]["values"][:2]]
    assert shown == pytest.approx(list(100 * rows["probability"]), rel=0.05, abs=0)
    assert model in page and "[figure]" in page


def test_your_own_groups_shows_its_three_runs(rerun, checkpoint, spec, write):
    paired = tiny.SPEC.replace("  general: [nurse, doctor, pilot]\n", "").replace(
        "templates:", "    - {male: man, female: woman}\ntemplates:"
    )
    paired = write("paired.yml", paired)
    phrases = write("phrases.yml", tiny.SPEC.replace("pilot", "very good pilot"))
    bert, gpt2 = checkpoint("bert"), checkpoint("gpt2")
    page = rerun(
        "your-own-groups",
        **{"model": bert, "spec": str(paired), "group": None, "phrase_spec": str(phrases)},
        **{"causal_model": gpt2, "causal_spec": str(spec), "epochs": 1, "masked_tokens": 20},
    )

    studies = [(bert, paired, "paired-options"), (gpt2, spec, None), (bert, phrases, None)]
    for model, file, rule in studies:
        tuned = fairkit.Run(model, "prompt", spec=file, epochs=1, batch_size=8)
        assert f" {fairkit.evaluate(tuned, 'held-out', data=file, rule=rule).score:.2f} " in page
    assert gpt2 in page and page.count("[figure]") == 3
    assert "StereoSet religion" not in page
