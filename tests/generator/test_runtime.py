"""The packaged model's arithmetic and threads, each in a process of its own."""

import os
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
THREADS = """
import os, time
from unnegate import generator
from unnegate.generator import adapter, runtime
adapter.prepare(adapter.PACKAGED)
count = lambda: len(os.listdir("/proc/self/task"))
before = count()
network = generator.load(threads=2).network
network.search(["affirm: It is * not known."], 1)
deadline = time.monotonic() + 10
while count() - before > 2 and time.monotonic() < deadline:
    time.sleep(0.01)
print(count() - before)
"""


def printed(code, **variables):
    command, env = [sys.executable, "-c", code], os.environ | variables
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


def test_a_likelihood_is_the_same_to_the_last_bit_beside_longer_prompts():
    # With AVX2, unlike AVX-512, the order of a sum depends on the batch's width.
    together, alone, wide, wide_alone = printed(NEIGHBOURS, DNNL_MAX_CPU_ISA="AVX2").splitlines()
    assert "loose" in together and together == alone
    assert "loose" in wide and wide == wide_alone


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_loading_leaves_no_idle_thread_to_slow_the_model():
    assert printed(THREADS) == "2\n"
