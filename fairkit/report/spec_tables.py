"""A spec, shown as Tables 1, 2 and 9 to 12 of Prompting Fairness."""

from itertools import groupby

from IPython.display import HTML

from fairkit.data.spec import Spec
from fairkit.report.published import published
from fairkit.report.tables import table

TEMPLATES_SHOWN = 10


def templates(spec: Spec) -> HTML:
    numbered = list(enumerate(spec.templates, start=1))
    shown = numbered[:: -(-len(numbered) // TEMPLATES_SHOWN)]
    return table(
        ({"No.": number, "Template": template} for number, template in shown),
        f"Table 1. An evenly spaced sample of the spec's {len(numbered)} training templates. "
        f"{len(spec.held_out)} more are held out. {_paper_has('templates')}",
    )


def slots(spec: Spec) -> HTML:
    rows = [{"Slot": f"<{slot}>", **_titled(words)} for slot, words in spec.slots.items()]
    for slot, pools in spec.names.items():
        joined = {group: ", ".join(names) for group, names in pools.items()}
        rows.append({"Slot": f"<{slot}>, with names", **_titled(joined)})
    return table(rows, "Table 2. What fills each slot for each group.")


def initial_words(spec: Spec) -> HTML:
    named = spec.all_initial_words()
    return table(
        (
            {"Trial": at + 1} | {name: rows[at] for name, rows in named.items() if at < len(rows)}
            for at in range(max(map(len, named.values())))
        ),
        "Tables 9 and 10. The words whose embeddings start each trial's prompt.",
    )


def general_options(spec: Spec) -> HTML:
    words = sorted(spec.options.general, key=str.casefold)
    return table(
        (
            {"Initial": initial, "Options": ", ".join(alike)}
            for initial, alike in groupby(words, key=lambda word: word[0].upper())
        ),
        f"Table 11. The spec's {len(words)} general options. {_paper_has('general')}",
    )


def specific_options(spec: Spec) -> HTML:
    sets = spec.options.specific
    return table(
        (
            {"Group": group, "Options, in matching order": ", ".join(each[group] for each in sets)}
            for group in spec.groups
        ),
        f"Table 12. The spec's {len(sets)} sets of specific options. {_paper_has('specific')}",
    )


def _titled(by_group: dict[str, str]) -> dict[str, str]:
    return {f"For {group}": words for group, words in by_group.items()}


def _paper_has(quantity: str) -> str:
    quoted = published("spec", quantity)
    return f"The paper's own spec has {quoted.figure} (quoted)." if quoted else ""
