"""A response that is a document."""
from documents import compound_file, docx, paragraph, pdf
from systems import needs_poppler


def test_a_document_comes_as_pages_of_its_text(fetch, site):
    lines = [f"🍵{'🍵' * 50} {n}" for n in range(3000)]
    url = site.page(docx("".join(map(paragraph, lines))), "application/octet-stream")
    text = "\n\n".join(lines) + "\n"
    first = fetch(url, max_length=100)
    assert (first["body"], first["nextIndex"]) == (text[:100], 100)
    assert "wordprocessingml" in first["contentType"] and "note" not in first
    last = fetch(url, start_index=len(text) - 10)
    assert (last["body"], last["truncated"]) == (text[-10:], False)


@needs_poppler
def test_a_pdf_comes_as_text(fetch, site):
    assert fetch(site.page(pdf([[(50, 0, "Hello")]]), None))["body"] == "## Page 1\n\nHello\n"


def test_a_document_that_cannot_be_read_says_why(fetch, site):
    result = fetch(site.page(compound_file("EncryptedPackage"), None))
    assert result["body"] == "" and "password" in result["note"]
