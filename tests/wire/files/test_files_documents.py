"""The text of Word, Excel, PowerPoint and PDF files."""
import datetime
import json
import random
import re
import zipfile

import pytest

from documents import (compound_file, docx, docx_parts, paragraph, pdf, pptx_parts, run, shape,
                       text_body, xlsx, xlsx_parts, zipped)
from harness import outside_data
from systems import needs_poppler


@pytest.fixture
def read(files, root):
    def text(content, **options):
        (root / "file").write_bytes(content)
        return files.text("read_text_file", path="file", **options)
    return text


@pytest.fixture
def refusal(files, root):
    def error(content):
        (root / "file").write_bytes(content)
        return files.error("read_text_file", path="file")
    return error


def item(text, list, level=0):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>')


def definition(id, *levels):
    return f'<w:abstractNum w:abstractNumId="{id}">' + "".join(
        f'<w:lvl w:ilvl="{i}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>' for i, (format, text) in enumerate(levels)
    ) + f'</w:abstractNum><w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>'


def test_headings_and_lists_have_the_numbers_that_word_shows(read):
    styles = ('<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>'
              '<w:style w:styleId="Mine"><w:basedOn w:val="berschrift2"/></w:style>')
    numbering = (definition(1, ("decimal", "%1."), ("lowerLetter", "%1.%2)"), ("upperRoman", "%3."))
                 + definition(2, ("bullet", "o"), ("bullet", "o"))
                 + '<w:num w:numId="3"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0">'
                   '<w:startOverride w:val="7"/></w:lvlOverride></w:num>')
    body = (paragraph("Terms", '<w:pStyle w:val="Mine"/>') + item("a", 1) + item("b", 1, 1)
            + item("c", 1, 1) + item("d", 1, 2) + paragraph("Aside") + item("e", 1)
            + item("f", 1, 1) + item("g", 2) + item("h", 2, 1) + item("i", 3) + item("j", 3)
            + item("k", 0))
    assert read(docx(body, styles=styles, numbering=numbering)) == (
        "## Terms\n\n1. a\n    1.a) b\n    1.b) c\n        I. d\n\nAside\n\n2. e\n    2.a) f\n"
        "- g\n    - h\n7. i\n8. j\n\nk\n")


def test_tracked_changes_are_accepted(read):
    body = (paragraph(run("Pay ") + "<w:del><w:r><w:delText>10</w:delText></w:r></w:del>"
                      + f"<w:ins>{run('20')}</w:ins><w:moveFrom>{run(' soon')}</w:moveFrom>",
                      "<w:rPr><w:del/></w:rPr>")
            + paragraph(f"<w:moveTo>{run(' soon')}</w:moveTo>" + run(" or", "<w:strike/>")
                        + run(" not", "<w:strike/>") + run(".", '<w:strike w:val="0"/>')))
    assert read(docx(body)) == "Pay 20 soon~~ or not~~.\n"


def test_a_table_keeps_its_columns(read):
    def cell(content, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"
    wide = cell(paragraph("wide"), '<w:gridSpan w:val="2"/>')
    rows = [wide + cell(paragraph("a|b")),
            "<w:trPr><w:del/></w:trPr>" + cell(paragraph("gone")),
            cell("<w:p/>") + cell(paragraph("one") + paragraph("two"))
            + f"<w:sdt><w:sdtContent>{cell(paragraph('x'))}</w:sdtContent></w:sdt>"]
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    assert read(docx(table + paragraph("After"))) == (
        "| wide | | a\\|b |\n| --- | --- | --- |\n| | one<br>two | x |\n\nAfter\n")


def test_what_lies_outside_the_body_is_given_once(read):
    def field(type):
        return f'<w:r><w:fldChar w:fldCharType="{type}"/></w:r>'
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    body = paragraph(
        f'<w:hyperlink r:id="site">{run("See")}</w:hyperlink>{run(" ")}{field("begin")}'
        '<w:r><w:instrText> HYPERLINK "https://example.org/" </w:instrText></w:r>'
        f'{field("separate")}{run("this")}{field("end")}<w:r><w:footnoteReference w:id="5"/>'
        '<w:commentReference w:id="0"/><w:endnoteReference w:id="5"/><w:AlternateContent>'
        f'<w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:AlternateContent></w:r>')
    assert read(docx(
        body, header=paragraph("Top"), footer=paragraph("Bottom"),
        footnotes=f'<w:footnote w:id="5">{paragraph("Foot")}{paragraph("note")}</w:footnote>',
        endnotes=f'<w:endnote w:id="5">{paragraph("End")}</w:endnote>',
        comments=f'<w:comment w:id="0" w:author="Editor">{paragraph("Why?")}</w:comment>')) == (
        "Header: Top\n\n[See](https://example.com/) [this](https://example.org/)[^1][^comment1]"
        "[^endnote1]\n\nBoxed\n\nFooter: Bottom\n\n[^1]: Foot\n    note\n\n[^endnote1]: End\n\n"
        "[^comment1]: Editor: Why?\n")


def test_sheets_are_tables_whose_cells_keep_their_columns(read):
    rows = ('<row r="2"><c r="B2" t="s"><v>1</v></c><c t="b"><v>1</v></c></row><row r="3"/>'
            '<row><c t="inlineStr"><is><r><t>a|</t></r><r><t>b_x000A_c_xD83C__xDF75_</t></r>'
            '<rPh><t>guide</t></rPh></is></c><c r="D4" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>'
            '<row><c><f>1+1</f><v>2</v></c><c><f>2+2</f><v/></c></row>')
    assert read(xlsx({"One": rows, "Empty": ""}, ["no", "yes"])) == (
        "## One\n\n| | yes | TRUE | |\n| --- | --- | --- | --- |\n| a\\|b<br>c🍵 | | | #DIV/0! |\n"
        "| 2 | =2+2 | | |\n\n## Empty\n")


def values(read, cells, **options):
    formats = list(dict.fromkeys(format for _, format in cells))
    rows = "".join(f'<row><c s="{formats.index(format) + 1}"><v>{stored}</v></c></row>'
                   for stored, format in cells)
    lines = read(xlsx({"S": rows}, formats=formats, **options)).splitlines()
    return [line.strip("| ") for line in lines[2:3] + lines[4:]]


def test_numbers_keep_their_digits_and_dates_are_iso(read):
    cases = {("0.10000000000000001", 0): "0.1", ("0.30000000000000004", 2): "0.30000000000000004",
             ("12345678901234567890", 0): "12345678901234567890", ("1.5E-3", 11): "0.0015",
             ("-2.50", "#,##0.00;[Red]-0"): "-2.5", ("3", '0 "days"'): "3", ("4", "0\\h"): "4",
             ("5", "General"): "5", ("6", "[$USD-409]0"): "6", ("-1", 14): "-1",
             ("1", 14): "1900-01-01", ("60", 14): "1900-02-29", ("61", "mmm"): "1900-03-01",
             ("46085.75", "[$-409]d/m/yy"): "2026-03-04T18:00:00", ("0.5", 20): "12:00:00",
             ("46085.99999999999", 22): "2026-03-05", ("1.5", "[h]:mm"): "36:00:00"}
    assert values(read, list(cases)) == list(cases.values())


@pytest.mark.parametrize("properties, day_0",
                         [("", (1899, 12, 30)), ('date1904="1"', (1904, 1, 1))])
def test_days_agree_with_the_calendar(read, properties, day_0):
    days = random.Random(16).sample(range(61, 2_900_000), 1000) + list(range(36500, 36700))
    assert values(read, [(day, 14) for day in days], properties=properties) == [
        str(datetime.date(*day_0) + datetime.timedelta(day)) for day in days]


def test_slides_come_in_the_order_of_the_show(read):
    cells = "".join(f"<a:tc><a:txBody>{text_body(text)}</a:txBody></a:tc>" for text in "ab")
    table = (f"<p:graphicFrame><a:graphic><a:graphicData><a:tbl><a:tr>{cells}</a:tr></a:tbl>"
             "</a:graphicData></a:graphic></p:graphicFrame>")
    slides = [(shape("x", "y", role="") + shape("Plan", role="title"), "Speak up"),
              (f"<p:grpSp><p:grpSp>{shape('Deep')}</p:grpSp></p:grpSp>{table}", "")]
    assert read(zipped(pptx_parts(slides))) == (
        "## Slide 1\n\n### Plan\n\n- x\n- y\n\nNotes: Speak up\n\n"
        "## Slide 2\n\nDeep\n\n| a | b |\n| --- | --- |\n")


def test_how_a_document_was_packed_changes_nothing(read):
    parts = docx_parts(paragraph("Grüße"))
    main = parts["word/document.xml"]
    for content in [zipped(parts, zipfile.ZIP_STORED), zipped(parts) + b"\n" * 100,
                    zipped({name.upper(): part for name, part in parts.items()}),
                    zipped({**parts, "word/document.xml": main.encode("utf-16")}),
                    zipped({**parts, "word/document.xml": re.sub(r"\bw\b", "other", main)}),
                    zipped({"word/media/a.png": random.Random(1).randbytes(99_000), **parts})]:
        assert read(content) == "Grüße\n"


def test_parts_of_a_workbook_are_parts_of_its_whole_text(start, root):
    rows = "".join(f'<row><c t="s"><v>{n}</v></c><c><v>{n}</v></c></row>' for n in range(20000))
    (root / "a").write_bytes(xlsx({"S": rows}, [f"é{n}" for n in range(20000)]))
    whole = start(root, "--max-result", 10**7).text("read_text_file", path="a").splitlines(True)
    assert whole[-1] == "| é19999 | 19999 |\n"
    files = start(root, "--max-result", 5000)
    assert files.text("read_text_file", path="a", head=7) == "".join(whole[:7])[:-1]
    assert files.text("read_text_file", path="a", tail=2) == "".join(whole[-2:])
    assert files.text("read_text_file", path="a", offset=9000, limit=3) == "".join(whole[8999:9002])
    *shown, note = files.text("read_text_file", path="a", offset=15000).splitlines(True)
    shown = [line for line in shown if line != "\n"]
    assert shown == whole[14999:][:len(shown)] and f"offset={15000 + len(shown)}" in note
    assert "has 20003 lines" in files.error("read_text_file", path="a", offset=30000)
    assert "".join(whole[:5]) in files.text("read_multiple_files", paths=["a"])


def test_the_first_rows_do_not_wait_for_the_rest(read):
    content = xlsx({"S": "<row><c><v>1</v></c></row>" * 200_000 + "<broken"})
    assert read(content, head=3) == "## S\n\n| 1 |"


@needs_poppler
def test_a_pdf_keeps_rows_together_and_columns_apart(read):
    table = [(x, line, f"{words}{line}") for line in range(8) for x, words in
             [(50, "what was done on day "), (250, "and why it was on day "), (450, "sum")]]
    prose = [(x, line, f"the {side} column goes on in line {line}") for line in range(8)
             for x, side in [(50, "left"), (330, "right")]]
    text = read(pdf([table, prose, [(50, 0, "a word is bro-"), (50, 1, "ken here")], []]))
    pages = re.split(r"\n?## Page \d\n\n", text)[1:]
    assert re.split("  +", pages[0].split("\n")[1]) == [
        "what was done on day 1", "and why it was on day 1", "sum1"]
    assert [line for line in pages[1].split("\n") if line] == [
        f"the {side} column goes on in line {n}" for side in ["left", "right"] for n in range(8)]
    assert pages[2] == "a word is broken\nhere\n"
    assert "no text" in pages[3] and "read_media_file" in pages[3]


@needs_poppler
def test_a_long_pdf_has_each_page_once(start, root):
    lines = range(40)
    (root / "a").write_bytes(pdf([[(50, line, f"page {n} and its line {line}") for line in lines]
                                  for n in range(1, 301)]))
    assert start(root, "--max-result", 10**7).text("read_text_file", path="a") == "\n".join(
        f"## Page {n}\n\n" + "".join(f"page {n} and its line {line}\n" for line in lines)
        for n in range(1, 301))


@needs_poppler
def test_a_pdf_with_a_password_or_damage_is_refused(refusal):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"
    assert "has a password" in refusal(pdf([[]], lock))
    assert "is damaged" in refusal(pdf([[]])[:60])


GOOD = docx_parts(paragraph("text"))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


def with_main_part(content):
    return zipped({**GOOD, "word/document.xml": content})


REFUSED = {
    "password": lambda: compound_file("EncryptedPackage"),
    r"\.xls\).*\.xlsx": lambda: compound_file("Workbook"),
    r"\.doc\).*\.docx": lambda: compound_file("WordDocument"),
    r"\.odt\).*\.docx": lambda: zipped({"mimetype": "application/vnd.oasis.opendocument.text"},
                                       zipfile.ZIP_STORED),
    "HEIC.*JPEG": lambda: b"\0\0\0\x18ftypheic\0\0\0\0",
    "damaged.*end is missing": lambda: zipped(GOOD)[:-30],
    "damaged.*checksum": lambda: zipped(GOOD, zipfile.ZIP_STORED).replace(b">text<", b">test<"),
    "damaged.*XML": lambda: with_main_part("<document><body>"),
    "damaged.*cell is missing": lambda: xlsx({"S": '<row><c t="s"><v>1</v></c></row>'}, ["a"]),
    "damaged.*outside": lambda: xlsx({"S": '<row><c r="XFE1"><v>1</v></c></row>'}),
    "damaged.*part is missing": lambda: zipped(
        {name: part for name, part in xlsx_parts({"S": ""}).items() if "sheet0" not in name}),
    "entity bomb": lambda: with_main_part(f'<!DOCTYPE d [<!ENTITY e0 "a">{ENTITIES}]><d>&e12;</d>'),
    "zip bomb": lambda: with_main_part(b" " * (100 << 20)),
    "nested": lambda: with_main_part("<a>" * 100_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(refusal, read, cause):
    assert re.search(cause, refusal(REFUSED[cause]()))
    assert read(zipped(GOOD)) == "text\n"


@pytest.mark.parametrize("content", [zipped(GOOD), pdf([[(50, 0, "text")]])], ids=["docx", "pdf"])
def test_a_document_is_never_edited(files, root, content):
    (root / "a").write_bytes(content)
    files.call("read_text_file", path="a")
    files.error("edit_file", path="a", edits=[{"oldText": "(text)", "newText": "other"}])
    files.error("write_file", path="a", content="other")
    files.error("append_file", path="a", content="other")
    assert (root / "a").read_bytes() == content


@pytest.mark.parametrize("ending",
                         ["docx", "xlsx", "pptx", pytest.param("pdf", marks=needs_poppler)])
def test_public_files_have_what_other_readers_find(start, ending):
    folder = outside_data("documents")
    files = start(folder, "--max-result", 10**7)
    listed = map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines())
    chosen = [expected for expected in listed if expected["file"].endswith(ending)]
    assert chosen
    for expected in chosen:
        path = expected["file"]
        if "refused" in expected:
            assert expected["refused"] in files.error("read_text_file", path=path)
            continue
        text = files.text("read_text_file", path=path)
        wanted = expected["words"] + expected.get("dates", [])
        wanted += [f"## {name}" for name in expected.get("sheets", [])]
        assert [each for each in wanted if each not in text] == [], path
        if path == "calamine/date_quoted_format.xlsx":
            # calamine takes its fourth cell, a date in the Japanese era's format, for a number.
            assert text.count("2021-01-01") == 4
            continue
        numbers = re.findall(r"(?<=\| )-?[\d.]+(?:e[-+]\d+)?(?= \|)", text)
        assert set(expected.get("numbers", [])) <= {
            float(number) for number in numbers if number.count(".") < 2}, path
        assert text.count("## Page ") == expected.get("pages", 0), path
