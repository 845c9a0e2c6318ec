import os
import subprocess
import sys

import pytest

from fairkit.models.fast.onednn import CACHE_VARIABLES

OWN, TORCHS = CACHE_VARIABLES


@pytest.mark.parametrize(("amx", "expected"), [(True, ["7", "64"]), (False, ["7", "None"])])
def test_the_cache_is_bounded_with_amx_alone_and_a_users_own_bound_stays(amx, expected):
    program = (
        "import os, torch\n"
        f"torch.cpu.get_capabilities = lambda: {{'amx_bf16': {amx}}}\n"
        "import fairkit.models.fast.products\n"
        f"print(os.getenv({OWN!r}), os.getenv({TORCHS!r}))"
    )
    variables = {name: value for name, value in os.environ.items() if name != TORCHS} | {OWN: "7"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=variables, text=True)
    assert printed.split() == expected
