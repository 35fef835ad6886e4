"""Load the annotation server with people who never pause, kill it, and audit every answer.

    python benchmarks/annotation.py [--items 100000] [--people 20] [--seconds 30] [--pause 0]

Half of the items are to be rewritten and half validated, and so are the people divided. A tenth
of all answers are sent twice. The server gets SIGKILL twice in mid-run; what it had acknowledged
is checked in the file before it restarts, and what it had not is sent again, as a person would.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from unnegate.annotation.intake import add_records
from unnegate.annotation.labellers import add_labeller, new_link
from unnegate.annotation.offline import export_answers
from unnegate.annotation.project import Project
from unnegate.records import Interpretation, Negation, Record, Slot

KILLS = 2


def record(number, interpreted):
    text = f"Seller {number:07} didn't ship the right parts."
    slots = (
        Slot("nsubj", (0, 14), "___ shipped the right parts."),
        Slot("dobj", (27, 42), f"Seller {number:07} shipped ___."),
    )
    given = (Interpretation(f"Seller {number:07} shipped the wrong parts."),) * interpreted
    counterpart = text.replace("didn't ship", "shipped")
    negation = Negation((0, 43), ((18, 21),), "verbal", True, (), counterpart, slots, given)
    return Record(text, (negation,), "We ordered two hinges.", "Two handles came.")


def start(path, port):
    command = [sys.executable, "-m", "unnegate", "annotate", path, "--port", str(port)]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    port = int(server.stdout.readline().partition("/join/")[0].rpartition(":")[2])
    return server, port


class Person:
    def __init__(self, name, link, kind):
        self.name, self.link, self.kind = name, link, kind
        self.random = random.Random(name)
        self.acknowledged, self.seconds, self.resent = {}, [], 0

    def join(self, port):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self.connection.request("GET", self.link)
        joined = self.connection.getresponse()
        joined.read()
        self.home, self.cookie = joined.headers["location"], joined.headers["set-cookie"]

    def work(self, stop, pause):
        task = self.post(f"next/{self.kind}", {})["task"]
        while task and not stop.wait(self.random.uniform(0, 2 * pause)):
            answer = self.answer()
            for _ in range(2 if self.random.random() < 0.1 else 1):
                following = self.post("answer", {"task": task["task"], **answer})
                self.acknowledged[task["task"]] = answer
            task = following["task"]

    def answer(self):
        if self.kind == "validate":
            return {"correctness": self.random.randint(3, 4), "novelty": self.random.randint(1, 3)}
        fill = f"{self.random.randrange(10**6)} handles"
        return {"slots": ["not specified", {"fill": fill, "category": "objects"}]}

    def post(self, path, body):
        headers = {"Content-Type": "application/json", "Cookie": self.cookie.partition(";")[0]}
        for attempt in range(600):
            began = time.perf_counter()
            try:
                self.connection.request(
                    "POST", self.home + path, json.dumps(body).encode(), headers
                )
                response = self.connection.getresponse()
                reply = json.load(response)
            except (OSError, HTTPException):
                self.connection.close()
                self.resent += not attempt
                time.sleep(0.1)
                continue
            if response.status != 200:
                raise RuntimeError(reply)
            # A request that waited for a server to start says nothing about saving.
            if path == "answer" and not attempt:
                self.seconds.append(time.perf_counter() - began)
            return reply
        raise RuntimeError("the server did not come back")


def content(answer):
    return (
        answer["slots"][1]["fill"]
        if "slots" in answer
        else (answer["correctness"], answer["novelty"])
    )


def audit(path, people):
    """Return the numbers of answers stored, lost and doubled."""
    promised = {(p.name, key): a for p in people for key, a in p.acknowledged.copy().items()}
    with Project(path) as project:
        rows = list(export_answers(project))
    stored = {(row["labeller"], row["task"]): content(row) for row in rows}
    lost = sum(stored.get(pair) != content(answer) for pair, answer in promised.items())
    doubled = sum(count - 1 for count in Counter(row["task"] for row in rows).values())
    return len(rows), lost, doubled


def let_work(people, jobs, seconds):
    """Wait this long, and on a slow machine until the server has saved an answer."""
    before = sum(len(each.seconds) for each in people)
    time.sleep(seconds)
    while sum(len(each.seconds) for each in people) == before and wait(jobs, 0.1).not_done:
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in {"items": 100_000, "people": 20, "seconds": 30.0, "pause": 0.0}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, began = Path(folder) / "load.db", time.perf_counter()
        with Project(path, create=True) as project:
            half = options.items // 2
            add_records(project, (record(n, False) for n in range(half)))
            add_records(project, (record(n, True) for n in range(half, options.items)), False)
            people = [
                Person(name, new_link(project, add_labeller(project, name)), kind)
                for number in range(options.people)
                for name, kind in [(f"person {number}", ("rewrite", "validate")[number % 2])]
            ]
        print(f"made {options.items:,} items in {time.perf_counter() - began:.1f} s")
        server, port = start(path, 0)
        stop, lost = threading.Event(), 0
        try:
            for each in people:
                each.join(port)
            with ThreadPoolExecutor(len(people)) as pool:
                jobs = [pool.submit(each.work, stop, options.pause) for each in people]
                try:
                    for _ in range(KILLS):
                        let_work(people, jobs, options.seconds / (KILLS + 1))
                        server.kill()
                        server.wait()
                        lost += audit(path, people)[1]
                        server, _ = start(path, port)
                    let_work(people, jobs, options.seconds / (KILLS + 1))
                finally:
                    stop.set()
                for job in jobs:
                    job.result()
        finally:
            server.kill()
            server.wait()
        stored, missing, doubled = audit(path, people)
    times = [1000 * seconds for each in people for seconds in each.seconds]
    cuts = statistics.quantiles(times, n=100)
    lost += missing
    acknowledged = sum(len(each.acknowledged) for each in people)
    print(
        f"{len(people)} people, {len(times):,} saves, {len(times) / options.seconds:.0f} a second"
    )
    print(f"median {cuts[49]:.1f} ms, 95% {cuts[94]:.1f} ms, 99% {cuts[98]:.1f} ms")
    print(f"{KILLS} kills, {sum(each.resent for each in people)} requests sent again")
    print(f"{acknowledged:,} acknowledged, {stored:,} stored, {lost} lost, {doubled} doubled")
    return int(bool(lost or doubled or stored != acknowledged))


if __name__ == "__main__":
    sys.exit(main())
