"""Counts the cases in Meson's test log, and exits with 1 unless some ran and none failed."""
import json
import re
import sys


def is_left_out(line):
    return line.endswith("left out of the quick form")


passed = failed = skipped = left_out = 0
with open(sys.argv[1]) as log:
    for program in map(json.loads, log):
        lines = re.findall(r"^(?:not )?ok \d.*", program.get("stdout", ""), re.MULTILINE)
        failures = sum(line.startswith("not") for line in lines)
        left_out += sum(map(is_left_out, lines))
        lines = [line for line in lines if not is_left_out(line)]
        skips = [line for line in lines if " # SKIP" in line]
        for line in skips:
            print(line, file=sys.stderr)
        passed += len(lines) - failures - len(skips)
        skipped += len(skips)
        # A program can also fail outside its cases: by a crash, a leak or a timeout.
        failed += failures or program["result"] not in ("OK", "SKIP")

if left_out:
    print(f"{left_out} left out of the quick form")
if skipped:
    print(f"{skipped} skipped")
print(f"{passed} passed, {failed} failed")
sys.exit(failed > 0 or passed == 0)
