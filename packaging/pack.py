"""Packs what `stage` left in build-package/ into dist/, and prints the packages' paths.

A package is first a dict from each path in it to a file or to bytes. Times are those of the last
commit, so the same programs give the same packages.
"""
import gzip
import hashlib
import io
import json
import os
import pathlib
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
import zipfile

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent
STAGED, DIST = ROOT / "build-package", ROOT / "dist"
VERSION = re.search(r"version: '(.*?)'", (ROOT / "meson.build").read_text())[1]
TIME = int(subprocess.check_output(["git", "-C", ROOT, "log", "-1", "--format=%ct"]))
SUMMARY = "MCP server with file, time and data tools"

NPM_PLATFORMS = {
    "linux-x86_64": ("linux-x64", {"os": ["linux"], "cpu": ["x64"], "libc": ["glibc"]}),
    "linux-arm64": ("linux-arm64", {"os": ["linux"], "cpu": ["arm64"], "libc": ["glibc"]}),
    "macos": ("darwin", {"os": ["darwin"], "cpu": ["x64", "arm64"]}),
    "windows": ("win32-x64", {"os": ["win32"], "cpu": ["x64", "arm64"]}),
}
DEBIAN_ARCHITECTURES = {"linux-x86_64": "amd64", "linux-arm64": "arm64"}

# libcurl4 is libcurl4t64 from Debian 13 and Ubuntu 24.04 on.
CONTROL = """\
Package: tenon
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {size}
Depends: libc6 (>= 2.28), tzdata
Recommends: libcurl4t64 | libcurl4, ca-certificates
Section: utils
Priority: optional
Description: {summary}
 tenon serves the Model Context Protocol on stdin and stdout. Only its web
 requests need the recommended packages.
"""


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path
            for path in folder.rglob("*") if path.is_file()}


def under(prefix, files):
    return {f"{prefix}/{name}": source for name, source in files.items()}


def entries(files):
    """Each one's path, bytes and mode."""
    for name, source in sorted(files.items()):
        if isinstance(source, bytes):
            yield name, source, 0o644
        else:
            yield name, source.read_bytes(), 0o755 if source.stat().st_mode & 0o100 else 0o644


def as_json(value):
    return json.dumps(value, indent=2).encode() + b"\n"


def write_zip(name, files):
    with zipfile.ZipFile(DIST / name, "w") as archive:
        for path, data, mode in entries(files):
            entry = zipfile.ZipInfo(path, time.gmtime(TIME)[:6])
            entry.external_attr = (0o100000 | mode) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def write_tar(name, files):
    with gzip.GzipFile(DIST / name, "wb", 6, mtime=TIME) as packed, \
            tarfile.open(fileobj=packed, mode="w") as archive:
        for path, data, mode in entries(files):
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode, entry.mtime = len(data), mode, TIME
            archive.addfile(entry, io.BytesIO(data))


def manual(suffix="", convert=bytes):
    return {f"man{page.suffix[1:]}/{page.name}{suffix}": convert(page.read_bytes())
            for page in files_in(STAGED / "man").values()}


def pack_archive(system, files):
    name = f"tenon-{VERSION}-{system}"
    files = {**files, **under("man", files_in(ROOT / "man"))}
    del files["man/meson.build"]
    if system == "windows":
        write_zip(f"{name}.zip", under(name, files))
    else:
        extras = {**under("man", manual()), "tenon.bash": ROOT / "completion/tenon.bash"}
        write_tar(f"{name}.tar.gz", under(name, {**files, **extras}))


def pack_bundle(programs):
    manifest = json.loads((HERE / "manifest.json").read_text())
    manifest["version"] = VERSION
    manifest["compatibility"]["platforms"] = sorted(
        {NPM_PLATFORMS[system][1]["os"][0] for system in programs})
    files = {"manifest.json": as_json(manifest), "LICENSE": ROOT / "LICENSE",
             "server/start": HERE / "start"}
    for system, program in programs.items():
        files |= under(f"server/{system}", program)
    write_zip(f"tenon-{VERSION}.mcpb", files)


def pack_npm(name, files, **fields):
    package = {"name": name, "version": VERSION, "description": SUMMARY, **fields}
    write_tar(f"{name}-{VERSION}.tgz",
              under("package", {**files, "package.json": as_json(package)}))


def pack_npm_packages(programs):
    for system, files in programs.items():
        platform, limits = NPM_PLATFORMS[system]
        pack_npm(f"tenon-mcp-{platform}", files, license="SEE LICENSE IN NOTICE",
                 preferUnplugged=True, **limits)
    pack_npm("tenon-mcp",
             {"tenon.js": HERE / "tenon.js", "LICENSE": ROOT / "LICENSE",
              "README.md": ROOT / "README.md"},
             license="MIT", bin={"tenon-mcp": "tenon.js", "tenon": "tenon.js"},
             engines={"node": ">=18"},
             optionalDependencies={f"tenon-mcp-{platform}": VERSION
                                   for platform, _ in NPM_PLATFORMS.values()})


def pack_deb(architecture, program):
    files = {
        "usr/bin/tenon": program["tenon"],
        "usr/share/doc/tenon/copyright":
            program["LICENSE"].read_bytes() + b"\n" + program["NOTICE"].read_bytes(),
        "usr/share/bash-completion/completions/tenon": ROOT / "completion/tenon.bash",
        **under("usr/share/man", manual(".gz", lambda page: gzip.compress(page, mtime=0))),
    }
    contents = list(entries(files))
    maintainer = os.environ.get("DEBFULLNAME", "The tenon project")
    if "DEBEMAIL" in os.environ:
        maintainer += f" <{os.environ['DEBEMAIL']}>"
    files["DEBIAN/md5sums"] = "".join(
        f"{hashlib.md5(data).hexdigest()}  {path}\n" for path, data, _ in contents).encode()
    files["DEBIAN/control"] = CONTROL.format(
        version=VERSION, architecture=architecture, maintainer=maintainer, summary=SUMMARY,
        size=sum(len(data) for _, data, _ in contents) // 1024).encode()

    with tempfile.TemporaryDirectory() as work:
        tree = pathlib.Path(work, "tenon")
        for path, data, mode in entries(files):
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_bytes(data)
            (tree / path).chmod(mode)
        subprocess.run(["dpkg-deb", "--root-owner-group", "-Zgzip", "--build", tree,
                        DIST / f"tenon_{VERSION}_{architecture}.deb"], check=True,
                       env={**os.environ, "SOURCE_DATE_EPOCH": str(TIME)},
                       stdout=subprocess.DEVNULL)


def main():
    os.umask(0o022)
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    programs = {system: files_in(STAGED / system)
                for system in NPM_PLATFORMS if (STAGED / system).exists()}
    pack_bundle(programs)
    pack_npm_packages(programs)
    for system, files in programs.items():
        pack_archive(system, files)
        if system in DEBIAN_ARCHITECTURES:
            pack_deb(DEBIAN_ARCHITECTURES[system], files)
    source = f"tenon-{VERSION}-source"
    write_tar(f"{source}.tar.gz", under(source, files_in(STAGED / "source")))

    packages = sorted(DIST.iterdir())
    (DIST / "SHA256SUMS").write_text("".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in packages))
    print(*packages, sep="\n")


if __name__ == "__main__":
    main()
