"""What the packaged programs ask of their systems, and how they are protected."""
import hashlib
import os
import pathlib
import re
import struct
import subprocess
import zipfile

import pytest

from harness import ROOT

CACHE = pathlib.Path(os.environ.get("TENON_CROSS_CACHE", ROOT / "build-cross"))


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    (bundle,) = (ROOT / "dist").glob("*.mcpb")
    zipfile.ZipFile(bundle).extractall(folder)
    return folder / "server"


def output_of(*command):
    return subprocess.check_output(command, text=True, env={**os.environ, "LC_ALL": "C"})


@pytest.mark.parametrize("system", ["linux-x86_64", "linux-arm64"])
def test_linux_needs_only_glibc_2_28_and_is_hardened(programs, system):
    facts = output_of("readelf", "--wide", "--segments", "--dynamic", "--dyn-syms",
                      programs / system / "tenon")
    for name in re.findall(r"Shared library: \[(.*?)\]", facts):
        assert re.match(r"(libc|libm|libdl|libpthread|librt|ld-linux-.*)\.so", name)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", facts))) <= 28
    assert "RPATH" not in facts and "RUNPATH" not in facts and "(RELR)" not in facts
    assert "GNU_RELRO" in facts and re.search(r"\(FLAGS_1\) +Flags: NOW PIE", facts)
    assert re.search(r"GNU_STACK .* RW ", facts)
    assert "__stack_chk_fail" in facts and re.search(r"__\w+printf_chk", facts)


def test_windows_needs_only_its_own_libraries_and_those_carried(programs):
    files = [*programs.glob("windows/*.exe"), *programs.glob("windows/*.dll")]
    own = ("advapi32 bcrypt crypt32 iphlpapi kernel32 normaliz ntdll ole32 psapi shell32 user32 "
           "userenv ws2_32").split()
    known = {f"{name}.dll" for name in own} | {file.name for file in files}
    for file in files:
        for name in re.findall(r"DLL Name: (\S+)", output_of("objdump", "-p", file)):
            assert name.lower() in known or name.startswith("api-ms-win-"), f"{file.name}: {name}"
    facts = output_of("objdump", "-p", programs / "windows/tenon.exe")
    assert all(mark in facts for mark in ("HIGH_ENTROPY_VA", "DYNAMIC_BASE", "NX_COMPAT"))


@pytest.fixture(params=["x86_64", "arm64"])
def mac_half(request, programs, tmp_path):
    output_of(CACHE / "mac-tools/bin/llvm-lipo", programs / "macos/tenon", "-thin", request.param,
              "-output", tmp_path / "tenon")
    return tmp_path / "tenon"


def headers_of(half):
    return output_of(CACHE / "mac-tools/bin/llvm-objdump", "--macho", "--private-headers", half)


def test_macos_needs_only_usr_lib(mac_half):
    headers = headers_of(mac_half)
    assert set(re.findall(r" name (\S+)", headers)) == {
        "/usr/lib/dyld", "/usr/lib/libSystem.B.dylib", "/usr/lib/libiconv.2.dylib"}
    assert "LC_RPATH" not in headers and " PIE" in headers and "minos 13.0" in headers
    imports = output_of(CACHE / "mac-tools/bin/llvm-nm", "-mu", mac_half).splitlines()
    assert all(re.search(r"\(from lib(System|iconv)\)", line) for line in imports)
    assert any("___stack_chk_fail" in line for line in imports)


def test_macos_is_signed_ad_hoc_in_every_page(mac_half):
    data = mac_half.read_bytes()
    start = int(re.search(r"LC_CODE_SIGNATURE.*?dataoff (\d+)", headers_of(mac_half), re.S)[1])
    magic, _, count = struct.unpack_from(">3I", data, start)
    assert magic == 0xFADE0CC0
    directory = start + dict(struct.unpack_from(">2I", data, start + 12 + 8 * i)
                             for i in range(count))[0]
    magic, _, _, flags, hashes, _, _, pages, limit, size, kind, _, shift = struct.unpack_from(
        ">9I4B", data, directory)
    is_ad_hoc, sha256 = 2, 2
    assert (magic, flags & is_ad_hoc, limit, kind) == (0xFADE0C02, is_ad_hoc, start, sha256)
    assert data[directory + hashes:][:pages * size] == b"".join(
        hashlib.sha256(data[at:min(at + (1 << shift), limit)]).digest()
        for at in range(0, limit, 1 << shift))
