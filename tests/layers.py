"""Checks that includes run down the layers, that tools/ uses only the public API, and that only the
system layer knows which system it is on.

The layers are read from the table in man/tenon-architecture.7.md. Usage: layers.py [ROOT]
"""
import pathlib
import re
import sys

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.*?)[>"]')
MACRO_PARAMETERS = re.compile(r"#define \w+\(([^)]*)\)")
CORE_NAME = re.compile(r"\btenon_\w+")
NOT_CODE = re.compile(r"""/\*[\s\S]*?\*/|//.*|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")


def any_of(patterns):
    return "(?:" + "|".join(patterns.split()) + ")"


SYSTEM_LAYER = ("src/os/", "include/tenon/posix.h")

# C11 without signal.h and threads.h, which systems do not agree on; processors; libraries.
PORTABLE_HEADER = re.compile(any_of(r"""
    assert ctype errno fenv float inttypes limits locale math setjmp stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib stdnoreturn string time uchar wchar wctype
    \w+mmintrin arm_neon
    brotli/decode curl/curl expat gumbo iconv jansson nettle/\w+ pcre2 sqlite3 utf8proc uv zlib
    zstd""") + r"\.h")

SYSTEM_TEST = re.compile(r"\s*#\s*(?:el)?if.*?\b(" + any_of(r"""
    _+(?:APPLE|MACH|linux|unix|GLIBC|CYGWIN|MINGW|WIN|MSC|POSIX|\w+BSD)\w*
    (?:AT|F|MAP|O|POSIX|SO|SYS|TARGET_OS)_\w+""") + r")\b")

# Standard headers and <uv.h> declare these too, so the includes do not give them away.
POSIX_CALL = re.compile(r"(?<![\w.>])(" + any_of(r"""
    _exit access basename chdir clock_gettime close closedir dirname dl(?:close|error|open|sym)
    dup2? exec[lv]\w* f?ch(?:mod|own) fcntl fdopen fileno flock fmemopen fork fsync ftruncate
    [fl]?stat get(?:cwd|delim|entropy|e?uid|line|p?pid|random) getopt\w* inet_[np]to[np] ioctl
    isatty kill (?:gm|local)time_r lseek mem(?:mem|pcpy|rchr) mkdir mko?stemp mkdtemp mmap nanosleep
    (?:free|new|use)locale open opendir open_memstream pipe2? poll posix_\w+ pthread_\w+
    p?(?:read|write) qsort_r readdir readlink realpath rmdir (?:un)?setenv sigaction signal sleep
    stpcpy str(?:casestr|chrnul|error_r|n?casecmp|ndup|ptime|sep|signal|tod_l|tok_r) symlink
    syscall sysconf timegm unlink usleep v?asprintf v?dprintf waitpid
    (?:faccess|fchmod|fstat|link|mkdir|open|readlink|rename|symlink|unlink)at""") + r")\s*\(")
POSIX_TYPE = re.compile(r"\b(" + any_of(r"""
    struct\s+(?:dirent|pollfd|sigaction|stat) (?:dev|gid|ino|locale|pid|sigset|uid)_t
    pthread_\w+_t""") + r")\b")


def code_of(text):
    """The text without its comments and literals, on the same lines."""
    return NOT_CODE.sub(lambda match: " " + "\n" * match[0].count("\n"), text)


class Tree:
    def __init__(self, root):
        self.root = root
        table = re.findall(r"^\| \d+ \|(.*?)\|", (root / "man/tenon-architecture.7.md").read_text(),
                           re.MULTILINE)
        self.layers = re.findall(r"`(src/[\w/.]*?)/?`", "".join(table))  # the highest first
        self.public_names = {name for header in root.glob("include/tenon/*.h")
                             for name in CORE_NAME.findall(header.read_text())
                             if not name.startswith("tenon__")}
        self.include_path = [root / "include", root / "src", *sorted(root.glob("tools/*/"))]

    def part_of(self, path):
        """A row of the table may name a folder's own files and folders, as it does for src/cli."""
        names = path.relative_to(self.root).parts
        inner = "/".join(names[:3])
        return inner if inner in self.layers else "/".join(names[:2])

    def resolve(self, source, quote, name):
        """The project's own file that an include names, or None."""
        folders = [source.parent, self.root / self.part_of(source)] if quote == '"' else []
        files = ((folder / name).resolve() for folder in folders + self.include_path)
        return next((file for file in files if file.is_file() and self.root in file.parents), None)

    def may_include(self, part, header):
        other = self.part_of(header)
        if part == other:
            return True
        if part in self.layers:
            return other == "include/tenon" or other in self.layers[self.layers.index(part):]
        if part == "include/tenon":
            return False
        if header == self.root / "include/tenon/tenon.h":
            return True
        lists_toolsets = part in ("tools/main.c", "tools/include")
        return other.startswith("tools/") if lists_toolsets else other == "tools/lib"

    def include_faults(self, source, quote, name):
        header, part = self.resolve(source, quote, name), self.part_of(source)
        if header and not self.may_include(part, header):
            yield f"{part} may not include {header.relative_to(self.root)}"
        if not header and not self.is_system_layer(source) and not PORTABLE_HEADER.fullmatch(name):
            yield f"only src/os may include <{name}>"

    def code_faults(self, source, code, own_names):
        if self.part_of(source).startswith("tools/"):
            for name in sorted(set(CORE_NAME.findall(code)) - self.public_names):
                yield f"{name} is not in the public API"
        if not self.is_system_layer(source):
            if test := SYSTEM_TEST.match(code):
                yield f"only src/os may test for {test[1]}"
            for name in POSIX_CALL.findall(code) + POSIX_TYPE.findall(code):
                if name not in own_names:
                    yield f"only src/os may use {name}"

    def is_system_layer(self, source):
        return source.relative_to(self.root).as_posix().startswith(SYSTEM_LAYER)

    def faults(self, source):
        part, text = self.part_of(source), source.read_text()
        if part.startswith("src/") and part not in self.layers:
            yield 1, "it has no layer in man/tenon-architecture.7.md"
            return
        own_names = re.findall(r"\w+", " ".join(MACRO_PARAMETERS.findall(text)))
        for number, (line, code) in enumerate(zip(text.split("\n"), code_of(text).split("\n")), 1):
            include = INCLUDE.match(line)
            for fault in (self.include_faults(source, *include.groups()) if include
                          else self.code_faults(source, code, own_names)):
                yield number, fault


def main(root):
    tree = Tree(root)
    faults = [f"{source.relative_to(root)}:{number}: {fault}"
              for folder in ("include", "src", "tools")
              for source in sorted(root.glob(folder + "/**/*.[ch]"))
              for number, fault in tree.faults(source)]
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main(pathlib.Path(sys.argv[1] if sys.argv[1:] else ".").resolve()))
