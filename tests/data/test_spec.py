import pytest
import tiny

from fairkit import FairkitError
from fairkit.data.spec import load_spec


def test_the_bundled_spec_has_the_papers_size():
    spec = load_spec("gender")
    assert len(spec.templates) >= 159
    assert len(spec.held_out) >= 30
    assert (len(spec.options.general), len(spec.options.specific)) == (219, 15)


def test_names_pair_differently_in_each_template(spec):
    spec = load_spec(spec)
    assert spec.fill(spec.templates[0]) == [["He is a <target>.", "She is a <target>."]]
    first, second = (
        [[sentence.split()[0] for sentence in version] for version in spec.fill(each, names=True)]
        for each in spec.templates[:2]
    )
    assert first == [["He", "She"], ["Al", "Di"], ["Bo", "Ev"], ["Cy", "Flo"]]
    assert second == [["He", "She"], ["Al", "Ev"], ["Bo", "Flo"], ["Cy", "Di"]]


def test_only_what_training_reads_changes_the_fingerprint(write):
    def fingerprint(text):
        return load_spec(write("spec.yml", text)).fingerprint()

    saved_on_windows = "\ufeff# mine\r\n" + tiny.SPEC.replace("\n", "\r\n")
    assert fingerprint(tiny.SPEC) == fingerprint(saved_on_windows)
    assert fingerprint(tiny.SPEC) == fingerprint(tiny.SPEC.replace("very good", "good"))
    assert fingerprint(tiny.SPEC) != fingerprint(tiny.SPEC.replace("pilot", "star"))


def test_yamls_special_words_stay_words(write):
    spec = load_spec(write("spec.yml", tiny.SPEC.replace("nurse, doctor, pilot", "no, null, 1")))
    assert spec.options.general == ["no", "null", "1"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<person> is a <t", "<persn> is a <t", "uses <persn>"),
        ("works as a <target>", "works", "needs one <target>"),
        ("<person> works", "He works", "has no slot"),
        (", female: she}", "}", "slots > person must name exactly"),
        ("doctor", "nurse", "'nurse' is there twice"),
        ("very good <target>", "<target>", "is there twice"),
        ("held_out", "templates", "'templates' is there twice"),
        ("held_out", "heldout", "heldout"),
        ("[male, female]", "[male, female", "line 1"),
    ],
)
def test_the_entry_at_fault_is_named(write, old, new, message):
    with pytest.raises(FairkitError, match=message):
        load_spec(write("spec.yml", tiny.SPEC.replace(old, new)))
