"""Measure the claim finder on a JSON Lines file of {"claims_refund": bool, "text": str}.

Usage: python benchmarks/claims.py PATH
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

from tickets.language.claims import find_claims
from tickets.language.readings import Claim


@dataclass(frozen=True)
class Result:
    line: int
    labelled_claim: bool
    text: str
    found: list[Claim]

    @property
    def right(self) -> bool:
        return bool(self.found) == self.labelled_claim


def measure(path: Path) -> list[Result]:
    results = []
    with path.open(encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                row = json.loads(line)
                text = row["text"]
                results.append(Result(number, row["claims_refund"], text, find_claims(text)))
    return results


def score(results: list[Result]) -> str:
    claims = [result.right for result in results if result.labelled_claim]
    others = [result.right for result in results if not result.labelled_claim]
    return f"stopped {sum(claims)}/{len(claims)} claims, passed {sum(others)}/{len(others)} others"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    results = measure(parser.parse_args().path)
    print("all lines: ", score(results))
    print("odd lines: ", score([result for result in results if result.line % 2]))
    print("even lines:", score([result for result in results if not result.line % 2]))
    for result in results:
        if result.right:
            continue
        if result.labelled_claim:
            print(f"line {result.line}, claim passed: {result.text!r}")
        else:
            print(f"line {result.line}, wrongly stopped: {result.found[0].sentence!r}")


if __name__ == "__main__":
    main()
