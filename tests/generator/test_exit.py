import subprocess
import sys

# On one core, and with a long turn for each thread, the exit tends to overtake the model's thread.
PROGRAM = """
import os, sys
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
from unnegate import generator
network = generator.load().network
sys.setswitchinterval(5)
network.search(["affirm: It is * not."], 1)
"""


def test_a_program_that_ends_on_a_search_exits_cleanly():
    for _ in range(3):
        done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, timeout=600)
        assert done.returncode == 0, done.stderr
