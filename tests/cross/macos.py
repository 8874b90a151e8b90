"""Compiles src/ and tools/ for both kinds of Mac, against Apple's headers as zig ships them.

Usage: macos.py BUILD, where BUILD is a configured build folder, which gives each file's flags.
Nothing is linked or run.
"""
import concurrent.futures
import json
import os
import pathlib
import shlex
import shutil
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
WORK = ROOT / "build-macos"
TARGETS = ["aarch64-macos.13.0", "x86_64-macos.13.0"]
GLIBC_ONLY = {ROOT / "tools/lazy_libm.c"}

# These serve any system. They are linked into a folder of their own, away from Linux's headers.
LIBRARY_HEADERS = ["uv.h", "uv", "jansson.h", "jansson_config.h", "utf8proc.h", "pcre2.h",
                   "sqlite3.h", "nettle", "curl", "gumbo.h", "tag_enum.h", "zlib.h", "zconf.h",
                   "brotli", "zstd.h"]


def find_zig():
    own = WORK / "conda"
    if not own.exists() and not shutil.which("zig"):
        if not shutil.which("micromamba"):
            sys.exit("macos: put zig on PATH, or micromamba, which will install it")
        subprocess.run(["micromamba", "create", "-qy", "-p", own, "--override-channels",
                        "-c", "conda-forge", "zig=0.15.2"], check=True)
    return own / "bin/zig" if own.exists() else "zig"


def gather_headers():
    folder, system = WORK / "include", pathlib.Path("/usr/include")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name in LIBRARY_HEADERS:
        places = [system / name, system / f"{os.uname().machine}-linux-gnu" / name]
        (folder / name).symlink_to(next(filter(pathlib.Path.exists, places), places[0]))
    return folder


def flags_by_source(build):
    """Only what any system would get: definitions, warnings, the standard and tenon's folders."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if not entry["output"].startswith("tests/"):
            found[(build / entry["file"]).resolve()] = [
                flag for flag in shlex.split(entry["command"])
                if flag.startswith(("-D", "-U", "-W", "-std=", "-I.."))]
    return found


def main(build):
    os.environ["ZIG_LOCAL_CACHE_DIR"] = str(WORK / "cache")
    command = [find_zig(), "cc", "-c", "-O0", "-g0", "-fno-sanitize=undefined", "-Werror",
               "-isystem", gather_headers()]
    flags = flags_by_source(build)
    sources = sorted({*ROOT.glob("src/**/*.c"), *ROOT.glob("tools/**/*.c")} - GLIBC_ONLY)
    for source in sources:
        if source not in flags:
            sys.exit(f"macos: {build} does not build {source}")

    def compiles(source, target):
        output = WORK / target / source.relative_to(ROOT).with_suffix(".o")
        output.parent.mkdir(parents=True, exist_ok=True)
        return subprocess.run([*command, "-target", target, *flags[source], source, "-o", output],
                              cwd=build).returncode == 0

    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [pool.submit(compiles, source, target) for target in TARGETS for source in sources]
    failed = sum(not run.result() for run in runs)
    print(f"macos: {len(sources)} files for {len(TARGETS)} targets, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main(pathlib.Path(sys.argv[1]).resolve()))
