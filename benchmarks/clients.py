"""Start `unnegate serve`, have clients post a file's records to it, and stop it.

    python benchmarks/clients.py interpret FILE [--clients 16] [--records 1]

Each client posts its next request as soon as the last is answered. speed.py times this script.
"""

import argparse
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from unnegate import read_records


def post_all(address, route, bodies):
    connection = HTTPConnection(address.removeprefix("http://"))
    for body in bodies:
        connection.request("POST", f"/v1/{route}", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
        if response.status != 200:
            sys.exit(f"status {response.status}: {answer.decode()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("route", choices=["interpret", "analyze", "rewrite"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--records", type=int, default=1, help="in each request")
    options = parser.parse_args()
    texts, size = [{"text": record.text} for record in read_records(options.file)], options.records
    bodies = iter([json.dumps(texts[at : at + size]).encode() for at in range(0, len(texts), size)])
    command = [sys.executable, "-m", "unnegate", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            address, began = service.stdout.readline().strip(), time.perf_counter()
            if not address:
                sys.exit("the service did not start")
            with ThreadPoolExecutor(options.clients) as pool:
                clients = range(options.clients)
                list(pool.map(lambda _: post_all(address, options.route, bodies), clients))
            print(f"{len(texts) / (time.perf_counter() - began):.1f} records a second")
        finally:
            service.terminate()


if __name__ == "__main__":
    main()
