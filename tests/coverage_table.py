"""Sums gcovr's JSON summary by folder."""
import collections
import json
import sys

folders = collections.defaultdict(collections.Counter)
with open(sys.argv[1]) as summary:
    for file in json.load(summary)["files"]:
        counts = {key: n for key, n in file.items() if key.endswith(("_covered", "_total"))}
        folders["/".join(file["filename"].split("/")[:-1][:2])].update(counts)


def share(counts, kind):
    covered, total = counts[f"{kind}_covered"], counts[f"{kind}_total"]
    return f"{covered:6} of {total:5} {covered / total if total else 1:6.1%}"


print(f"{'':16}{'branches':>22}{'lines':>25}")
everything = sum(folders.values(), collections.Counter())
for name, counts in [*sorted(folders.items()), ("all", everything)]:
    print(f"{name:16}{share(counts, 'branch')}   {share(counts, 'line')}")
