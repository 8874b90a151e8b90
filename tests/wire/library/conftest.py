"""The build, installed into a temporary folder, and an author's commands against it."""
import json
import os
import pathlib
import shlex
import shutil
import subprocess

import pytest

from harness import BUILD, PATIENCE, SANITIZED

STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def build_options():
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    return {option["name"]: option["value"] for option in options}


def build_compiler():
    command = json.loads((BUILD / "compile_commands.json").read_text())[0]["command"]
    return shlex.split(command.split(" -")[0])


class Installation:
    def __init__(self, folder):
        self.options = build_options()
        self.root = folder / "root"
        self.prefix = self.root / self.options["prefix"].lstrip("/")
        self.include = self.prefix / self.options["includedir"]
        self.lib = self.prefix / self.options["libdir"]
        self.tenon = self.prefix / self.options["bindir"] / "tenon"

        # What links a sanitized library needs the same compiler and the same sanitizers.
        self.compiler = build_compiler()
        self.sanitize = [f"-fsanitize={self.options['b_sanitize']}"] if SANITIZED else []
        self.sanitize += ["--coverage"] if self.options["b_coverage"] else []
        self.variables = {"PKG_CONFIG_PATH": str(self.lib / "pkgconfig"),
                          "CC": shlex.join(self.compiler),
                          "CFLAGS": shlex.join(self.sanitize),
                          "LDFLAGS": shlex.join(self.sanitize)}
        self.install(folder / "build")

    def install(self, view):
        # Installing from a view of the build spares the log that `ninja uninstall` reads.
        (view / "meson-logs").mkdir(parents=True)
        for entry in BUILD.resolve().iterdir():
            if entry.name != "meson-logs":
                (view / entry.name).symlink_to(entry)
        self.run("meson", "install", "--no-rebuild", "--destdir", self.root, "-C", view)
        for package in self.lib.glob("pkgconfig/*.pc"):
            if not self.options["pkgconfig.relocatable"]:
                package.write_text(package.read_text().replace("prefix=", f"prefix={self.root}", 1))

    def attempt(self, *command, **options):
        """Runs a command as an author would, and gives both its outputs as stdout."""
        return subprocess.run(list(map(str, command)), env={**os.environ, **self.variables},
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=10 * PATIENCE, **options)

    def run(self, *command, **options):
        done = self.attempt(*command, **options)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def flags(self, *query):
        return shlex.split(self.run("pkg-config", *query))

    def compile_command(self, source, libraries=None, compiler=None):
        libraries = libraries or self.flags("--libs", "tenon-toolsets")
        return [*(compiler or self.compiler), *STRICT, *self.sanitize,
                *self.flags("--cflags", "tenon"), source, "-o", source.with_suffix(""),
                f"-Wl,-rpath,{self.lib}", *libraries]

    def build(self, source, **options):
        """Compiles one file, without a warning, to the program beside it."""
        self.run(*self.compile_command(source, **options))
        return pathlib.Path(source).with_suffix("")

    def cpp_compiler(self):
        """The twin of the build's C compiler, whose sanitizers it shares."""
        compiler = "clang++" if "clang" in self.run(*self.compiler, "--version") else "g++"
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is absent")
        return compiler

    def cpp_flags(self):
        return ["-std=c++17", *STRICT[1:], "-Wshadow", *self.flags("--cflags", "tenon")]

    def build_cpp(self, source, program, compiler=None):
        self.run(compiler or self.cpp_compiler(), *self.cpp_flags(), *self.sanitize, source,
                 "-o", program, f"-Wl,-rpath,{self.lib}", *self.flags("--libs", "tenon"))
        return program


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("installed"))
