"""Small Word, Excel, PowerPoint and PDF files, written from their specifications."""
import io
import struct
import zipfile

TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAIN = "http://schemas.openxmlformats.org/{}ml/2006/main"
SPACES = (f'xmlns:r="{TYPES}" xmlns:w="{MAIN.format("wordprocessing")}" '
          f'xmlns:a="{MAIN.format("drawing")}" xmlns:p="{MAIN.format("presentation")}"')
SHEET_SPACES = f'xmlns="{MAIN.format("spreadsheet")}" xmlns:r="{TYPES}"'


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def relationships(targets):
    """From {id: (type, target)}."""
    return ('<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            + "".join(f'<Relationship Id="{id}" Type="{TYPES}/{type}" Target="{target}"/>'
                      for id, (type, target) in targets.items()) + "</Relationships>")


def package(main, content, targets, parts):
    folder, name = main.split("/")
    types = ('<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
             '<Default Extension="xml" ContentType="application/xml"/></Types>')
    return {"[Content_Types].xml": types,
            "_rels/.rels": relationships({"main": ("officeDocument", main)}), main: content,
            f"{folder}/_rels/{name}.rels": relationships(targets),
            **{f"{folder}/{name}": part for name, part in parts.items()}}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    content = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def docx_parts(body, **parts):
    """`parts` are named by their types, such as footnotes. The relationship `site` is a link."""
    targets = {type: (type, f"{type}.xml") for type in parts}
    return package("word/document.xml",
                   f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
                   {**targets, "site": ("hyperlink", "https://example.com/")},
                   {f"{type}.xml": f"<w:{type} {SPACES}>{content}</w:{type}>"
                    for type, content in parts.items()})


def docx(body, **parts):
    return zipped(docx_parts(body, **parts))


def xlsx_parts(sheets, strings=(), formats=(), properties=""):
    """Style N has the Nth of `formats`, counted from 1: a code, or the number of a built-in one."""
    codes = "".join(f'<numFmt numFmtId="{200 + i}" formatCode=\'{code}\'/>'
                    for i, code in enumerate(formats) if isinstance(code, str))
    styles = "".join(f'<xf numFmtId="{200 + i if isinstance(code, str) else code}"/>'
                     for i, code in enumerate(formats))
    listed = "".join(f'<sheet name="{name}" sheetId="{i + 1}" r:id="s{i}"/>'
                     for i, name in enumerate(sheets))
    shared = "".join(f"<si><t>{text}</t></si>" for text in strings)
    return package(
        "xl/workbook.xml",
        f"<workbook {SHEET_SPACES}><workbookPr {properties}/><sheets>{listed}</sheets></workbook>",
        {"strings": ("sharedStrings", "/xl/sharedStrings.xml"), "styles": ("styles", "styles.xml"),
         **{f"s{i}": ("worksheet", f"worksheets/sheet{i}.xml") for i in range(len(sheets))}},
        {"sharedStrings.xml": f"<sst {SHEET_SPACES}>{shared}</sst>",
         "styles.xml": f"<styleSheet {SHEET_SPACES}><numFmts>{codes}</numFmts>"
                       f'<cellXfs><xf numFmtId="0"/>{styles}</cellXfs></styleSheet>',
         **{f"worksheets/sheet{i}.xml":
            f"<worksheet {SHEET_SPACES}><sheetData>{rows}</sheetData></worksheet>"
            for i, rows in enumerate(sheets.values())}})


def xlsx(*arguments, **options):
    return zipped(xlsx_parts(*arguments, **options))


def text_body(*lines):
    return "".join(f"<a:p><a:r><a:t>{line}</a:t></a:r></a:p>" for line in lines)


def shape(*lines, role=None):
    placeholder = "" if role is None else f'<p:ph type="{role}"/>'
    return (f"<p:sp><p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>"
            f"<p:txBody>{text_body(*lines)}</p:txBody></p:sp>")


def pptx_parts(slides):
    """Each slide is its shapes and its notes. Their parts are named in the opposite order."""
    def tree(root, shapes):
        return f"<p:{root} {SPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:{root}>"
    numbers, parts = range(len(slides), 0, -1), {}
    for n, (shapes, notes) in zip(numbers, slides):
        parts[f"slides/slide{n}.xml"] = tree("sld", shapes)
        parts[f"notes/{n}.xml"] = tree("notes", shape(notes, role="body") + shape(n, role="sldNum"))
        parts[f"slides/_rels/slide{n}.xml.rels"] = relationships(
            {"notes": ("notesSlide", f"../notes/{n}.xml")})
    listed = "".join(f'<p:sldId id="{256 + n}" r:id="s{n}"/>' for n in numbers)
    return package("ppt/presentation.xml",
                   f"<p:presentation {SPACES}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>",
                   {f"s{n}": ("slide", f"slides/slide{n}.xml") for n in numbers}, parts)


def pdf(pages, trailer=""):
    """Each page is a list of (x, line, text)."""
    kids = " ".join(f"{4 + 2 * i} 0 R" for i in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
               "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in pages:
        drawn = "".join(f"BT /F 10 Tf {x} {750 - 12 * line} Td ({text}) Tj ET\n"
                        for x, line, text in page)
        objects += ["<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]"
                    f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>",
                    f"<</Length {len(drawn)}>>stream\n{drawn}endstream"]
    out, table = io.StringIO(), ""
    out.write("%PDF-1.4\n")
    for number, content in enumerate(objects, 1):
        table += f"{out.tell():010} 00000 n \n"
        out.write(f"{number} 0 obj\n{content}\nendobj\n")
    size = len(objects) + 1
    out.write(f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n"
              f"<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{out.tell()}\n%%EOF\n")
    return out.getvalue().encode()


def compound_file(stream):
    """As much of one as names its first stream."""
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(30, b"\0") + struct.pack("<H", 9)
    names = [name.encode("utf-16-le").ljust(128, b"\0") for name in ["Root Entry", stream]]
    return header.ljust(512, b"\0") + b"".join(names)
