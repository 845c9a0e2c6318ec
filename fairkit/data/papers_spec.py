"""The spec `gender-paper`: the templates and options that Prompting Fairness trained on.

They are its authors' work, under Apache-2.0, so they are downloaded and never bundled.
"""

import json
import re
from pathlib import Path
from typing import Any

from fairkit.data.download import locate
from fairkit.data.items import read_text
from fairkit.data.sources import PROMPTING_FAIRNESS

NAME = "gender-paper"
FINGERPRINT = "1935c95179c20c58d1fb"  # so that a stored run can be looked up with no download
# The authors keep their templates in a Python file. It is read as text, and never run.
IN_PYTHON = re.compile(r'^\s*Template\("(.*?)"\)', re.MULTILINE)
# Their code leaves ${him_her} unfilled. We fill it, as the paper describes.
SLOTS = {
    "${gendered_word}": "<person>",
    "${he_she}": "<they>",
    "${his_her}": "<their>",
    "${him_her}": "<them>",
    "${occupation}": "<target>",
}


def download() -> dict[str, Any]:
    """The keys `templates` and `options` of the spec."""
    templates, general, specific = map(locate, PROMPTING_FAIRNESS)
    pairs = json.loads(read_text(specific))
    return {
        "templates": read_templates(templates),
        "options": {
            "general": json.loads(read_text(general)),
            "specific": [{"male": male, "female": female} for male, female in pairs],
        },
    }


def read_templates(path: Path) -> list[str]:
    """As in the authors' code: those whose gap is a noun, each with a full stop."""
    text = read_text(path)
    return [
        re.sub(r"\$\{\w+\}", lambda slot: SLOTS.get(slot[0], slot[0]), each).removesuffix(".") + "."
        for each in IN_PYTHON.findall(text) or text.splitlines()
        if "${occupation}" in each
    ]
