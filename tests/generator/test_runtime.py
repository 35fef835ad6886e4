"""The packaged model's arithmetic and threads, each in a process of its own."""

import os
import re
import subprocess
import sys

import pytest

NEIGHBOURS = """
from unnegate import generator
runtime = generator.load().network
prompts = [f"affirm: The {'very ' * count}old lid is * not tight." for count in (0, 14, 22, 40, 70)]
for beams, some in ((1, prompts), (4, prompts[1:4])):
    print(runtime.search(some, beams))
    print([runtime.search([prompt], beams)[0] for prompt in some])
"""
INTERPRET = """
import os, unnegate
unnegate.interpret("It is not known.")
print(os.environ.get("GOMP_SPINCOUNT"), os.environ.get("OMP_WAIT_POLICY"))
"""


def run(code, **variables):
    command, env = [sys.executable, "-c", code], os.environ | variables
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True)


def test_a_likelihood_is_the_same_to_the_last_bit_beside_longer_prompts():
    # With AVX2, unlike AVX-512, the order of a sum depends on the batch's width.
    lines = run(NEIGHBOURS, DNNL_MAX_CPU_ISA="AVX2").stdout.splitlines()
    together, alone, wide, wide_alone = lines
    assert "loose" in together and together == alone
    assert "loose" in wide and wide == wide_alone


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has GNU OpenMP")
@pytest.mark.parametrize(("own", "count"), [({}, "600"), ({"GOMP_SPINCOUNT": "7"}, "7")])
def test_threads_spin_briefly_and_the_environment_stays_the_users(own, count):
    done = run(INTERPRET, OMP_DISPLAY_ENV="verbose", **own)
    assert set(re.findall(r"GOMP_SPINCOUNT = '(\d+)'", done.stderr)) == {count}
    assert done.stdout == f"{own.get('GOMP_SPINCOUNT')} None\n"
