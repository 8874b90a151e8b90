"""Writes the files that bench-documents reads. Usage: make_documents.py FOLDER"""
import pathlib
import random
import sys

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parent.parent))
from documents import docx, paragraph, pdf, run, xlsx  # noqa: E402

chance = random.Random(16)
WORDS = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(5000)]


def words(count):
    return " ".join(chance.choices(WORDS, k=count))


def workbook(count):
    rows = "".join(
        f'<row r="{n}"><c r="A{n}"><v>{n}</v></c><c r="B{n}" t="s"><v>{n + 49}</v></c>'
        f'<c r="C{n}" t="s"><v>{n % 50}</v></c><c r="D{n}" s="1"><v>{45000 + n % 999}</v></c>'
        f'<c r="E{n}"><v>{chance.randrange(10**6) / 100}</v></c>'
        f'<c r="F{n}"><v>{chance.random()}</v></c></row>' for n in range(1, count + 1))
    return xlsx({"Sales": rows}, [words(2) for _ in range(count + 49)] + ["last"], [14])


def main(folder):
    (folder / "workbook.xlsx").write_bytes(workbook(100_000))
    font = '<w:rFonts w:ascii="Arial"/><w:sz w:val="22"/>'
    body = "".join(paragraph(run(words(25), font) + run(words(25), font)) for _ in range(9000))
    (folder / "long.docx").write_bytes(docx(body + paragraph("last")))
    pages = [[(50, line, words(14)) for line in range(55)] for _ in range(200)]
    (folder / "long.pdf").write_bytes(pdf(pages + [[(50, 0, "last")]]))
    for kind in "documents", "texts":
        (folder / kind).mkdir()
    for n in range(1000):
        lines = [words(50) for _ in range(60)] + ["last" if n == 999 else "end"]
        (folder / f"documents/{n}.docx").write_bytes(docx("".join(map(paragraph, lines))))
        (folder / f"texts/{n}.txt").write_text("\n\n".join(lines) + "\n")


main(pathlib.Path(sys.argv[1]))
