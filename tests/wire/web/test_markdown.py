"""HTML as Markdown. The links in these pages are only read, never followed."""
import html
import html.parser
import random
import shutil
import subprocess

import pytest

PROSE = "A tenon is cut to fit its mortise." * 20
MENU = "<ul>" + "<li><a href=/section>A section</a>" * 20 + "</ul>"
MENU_TEXT = "\n".join(["- [A section](ORIGIN/section)"] * 20)


def pending(name, stand_in="Loading"):
    return f"<!--$?--><template id=B:{name}></template>{stand_in}<!--/$-->"


CASES = {
    "title": ("<title> A\n b </title><p>c", "# A b\n\nc"),
    "title repeated": ("<title>A</title><h2>A</h2>b", "## A\n\nb"),
    "title extended": ("<title>A</title><h1>A b</h1>", "# A\n\n# A b"),
    "headings": ("<h1>a<br>b</h1><h6><b>c</b> <a href=#c>¶</a></h6><h2> </h2>d",
                 "# a b\n\n###### c\n\nd"),
    "white space": ("<p> a \n\t b&nbsp;c </p><p>&nbsp;</p><div><div>d</div></div>", "a b c\n\nd"),
    "breaks": ("<br>a<br> b<br><br><br>c<hr>d<br>", "a  \nb\n\nc\n\n***\n\nd"),
    "emphasis": ("a<b> b <i>c</i></b><i> </i><del>d</del> <q>e</q>", 'a **b *c*** ~~d~~ "e"'),
    "emphasis in pieces": ("<b>a</b><strong>b<b>c</b></strong>", "**abc**"),
    "emphasis around blocks": ("<b><p>a<p>b</b>", "**a**\n\n**b**"),
    "powers": ("10<sup>2</sup> H<sub>2</sub>O", "10<sup>2</sup> H<sub>2</sub>O"),
    "inline code": ("<code>a  *b* <i>c</i></code> <tt>`</tt>, <code>d</code><code>e</code>",
                    "`a *b* c` `` ` ``, `de`"),
    "links in code": ("<code>f(<a href=/t>T</a>)</code>", "`f(`[`T`](ORIGIN/t)`)`"),
    "code block": ("<pre><code class=language-c>\nif (a)\n\n\t<b>*b*</b>;<br>```\n</code></pre>",
                   "````c\nif (a)\n\n\t*b*;\n```\n````"),
    "code block of lines": ("<pre><div>a</div><div> b</div></pre><pre> </pre>", "```\na\n b\n```"),
    "code in two forms": ("<pre><code class=lang-js>a</code><code class=lang-js>b</code></pre>",
                          "```js\na\nb\n```"),
    "lists": ("<ul><li><p>a<li>b<ol><li>c<li>d</ol><li><li>e</ul>f",
              "- a\n- b\n  1. c\n  2. d\n- e\n\nf"),
    "numbers": ("<ol start=9><li>a<li>b<p>c<li value=20>d</ol><p>e<ol reversed><li>f<li>g</ol>",
                "9. a\n10. b\n\n    c\n20. d\n\ne\n\n2. f\n1. g"),
    "list straight in a list": ("<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n   - b\n- c"),
    "tasks": ("<ul><li><input type=checkbox checked>a<li><input type=checkbox> b</ul>",
              "- [x] a\n- [ ] b"),
    "code in a list": ("<ul><li><pre>a\n\n b</pre></ul>", "- ```\n  a\n\n   b\n  ```"),
    "quotes": ("a<blockquote><p>b<blockquote>c</blockquote><footer>d</footer></blockquote>e",
               "a\n\n> b\n>\n> > c\n>\n> d\n\ne"),
    "definitions": ("<dl><dt>a<dd><p>b<p>c<dt>d</dl>", "a\n\n: b\n\n  c\n\nd"),
    "links": ("<a href=b>1</a> <a href='../c d(e)'>2</a> <a href=#f>3</a> <a href=?g>4</a> "
              "<a href=//example.com/h#i>5</a> <a href=' mailto:a@example.com'>[6]</a>",
              "[1](ORIGIN/dir/b) [2](ORIGIN/c%20d%28e%29) [3](ORIGIN/dir/page?q#f) "
              "[4](ORIGIN/dir/page?g) [5](http://example.com/h#i) [\\[6\\]](mailto:a@example.com)"),
    "no links": ("<a name=a>a</a> <a href='JavaScript:b()'>b</a><a href=c> </a>", "a b"),
    "link after a bang": ("a!<a href=/b>c</a>", "a\\![c](ORIGIN/b)"),
    "base": ("<base href=/other/><a href=a>a</a>", "[a](ORIGIN/other/a)"),
    "link around blocks": ("<a href=/a><h2>b</h2>c</a>", "## [b](ORIGIN/a)\n\n[c](ORIGIN/a)"),
    "images": ("<a href=/a><img src=/b alt='c d'></a><img src=/e> <img src=data:,f alt=g>",
               "[![c d](ORIGIN/b)](ORIGIN/a) g"),
    "table": ("<table><caption>a<tr><th>b<th>c<tr><td>d|e<td><p>f<p><code>|</code></table>g",
              "a\n\n| b | c |\n| --- | --- |\n| d\\|e | f<br>`\\|` |\n\ng"),
    "table without a heading": ("<table><tr><th>a<td>b</table>", "| | |\n| --- | --- |\n| a | b |"),
    "spans": ("<table><tr><th colspan=2>a<tr><td rowspan=2>b<td>c<td>d<tr><td colspan=1>e<td>f"
              "<tr><td colspan=2>g<td>h</table>",
              "| a | | |\n| --- | --- | --- |\n| b | c | d |\n| | e | f |\n| g | | h |"),
    "table with padding": ("<table><tr><th>a<th>b<th>&nbsp;<tr><td> <tr><td>c</table>",
                           "| a | b |\n| --- | --- |\n| c | |"),
    "table for layout": ("<table><tr><td><h2>a</h2><td><pre>b</pre></table><table><td>c</table>",
                         "## a\n\n```\nb\n```\n\nc"),
    "unseen": ("a<script>x</script><style>x</style><template>x</template><!--x--><svg><text>x</svg>"
               "<select><option>x</select><button>x</button><dialog>x</dialog><iframe>x</iframe>",
               "a"),
    "hidden": ("<p hidden>x<p aria-hidden=true>x<p style='margin:0 1em; DISPLAY : none!important'>x"
               "<p style=visibility:hidden>x<p hidden=until-found>a<p style=display:block>b",
               "a\n\nb"),
    "navigation": ("<nav>x</nav><p role=navigation>x</p><div class='top navbar'>x</div>"
                   "<div class=navy>a</div><hr><footer>x</footer>", "a"),
    "main": ("<title>a</title>x<main hidden>x</main><main>b</main>x", "# a\n\nb"),
    "main that is empty": ("<p>a<main></main>", "a"),
    "formula": ("<math alttext='a^2'><mi>a</mi></math> "
                "<math><semantics><mi>b</mi><annotation>x</annotation></semantics></math>",
                "`a^2` `b`"),
    "formula with its source": ("<math><semantics><mi>x</mi><annotation encoding=application/x-tex>"
                                "a_1</annotation></semantics></math>", "`a_1`"),
    "formula in parts": ("<math><mfrac> <mn>1</mn> <msqrt><mn>2</mn><mi>a</mi></msqrt></mfrac>"
                         "<msubsup><mi>b</mi><mn>3</mn><mn>4</mn></msubsup></math>",
                         "`\\frac{1}{\\sqrt{2a}}{b}_{3}^{4}`"),
    "formula behind its picture": ("<span class=mwe-math-mathml-a11y style='display: none;'>"
                                   "<math alttext=a></math></span><img aria-hidden=true alt=a>",
                                   "`a`"),
    "powers in a code block": ("<pre>2<sup>10</sup> a<sub>1</sub> <math alttext=b></math></pre>",
                               "```\n2^{10} a_{1} b\n```"),
    "cells without text": ("<table><tr><th>a<th>b<tr><td><svg aria-label=Yes><text>x</text></svg>"
                           "<td><math alttext=c></math></table>",
                           "| a | b |\n| --- | --- |\n| Yes | `c` |"),
    "foot before the body": ("<table><thead><th>a<th>b<tfoot><td>e<td>f<tbody><td>c<td>d</table>",
                             "| a | b |\n| --- | --- |\n| c | d |\n| e | f |"),
    "code block in a cell": ("<table><tr><th>a<th>b<tr><td><pre>c</pre><td>d</table>",
                             "| a | b |\n| --- | --- |\n| `c` | d |"),
    "hidden in code": ("<pre class='wide lang-c'>a<span hidden>x</span>\nb</pre>",
                       "```c\na\nb\n```"),
    "hidden in a table": ("<table><caption hidden>x<thead><tr><td>a<td hidden>x<td>b"
                          "<tbody hidden><tr><td>x<td>x<tbody><tr hidden><td>x<td>x"
                          "<tr><td>c<td>d</table>", "| a | b |\n| --- | --- |\n| c | d |"),
    "spans that are zero or nonsense": (
        "<table><tr><th>a<th>b<tr><td rowspan=0>c<td colspan=0>d<tr><td colspan=x>e"
        "<tr><td colspan=-1>f</table>", "| a | b |\n| --- | --- |\n| c | d |\n| | e |\n| | f |"),
    "table that says it is layout": ("<table role=presentation><tr><td>a<td>b</table>", "a\n\nb"),
    "list in a table for layout": ("<table><tr><td>a<td><ul><li>b</ul></table>", "a\n\n- b"),
    "shown after all": ("<body hidden><h2><button>a</button></h2><dialog open>b</dialog> "
                        "<button aria-expanded=false>c</button><p style=visibility:visible>d",
                        "## a\n\nb c\n\nd"),
    "inputs that are no tasks": ("<input type=checkbox>a<ul><li><input>b</ul>", "a\n\n- b"),
    "item outside a list": ("<li>a", "- a"),
    "link over lines": ("<a href='/a\nb'>c</a>", "[c](ORIGIN/ab)"),
    "link to this page": ("<base target=_top><a href=''>a</a>", "[a](ORIGIN/dir/page?q)"),
    "base that is no URL": ("<base href='http://['><a href=a>a</a>", "[a](ORIGIN/dir/a)"),
    "image with an empty description": ("a<img src=/b alt=''>", "a"),
    "form feed": ("a\fb", "a b"),
    "text that looks like markup": ("&lt;?a &lt;!b &lt;/c &lt;1", "\\<?a \\<!b \\</c <1"),
    "main in parts": ("<main>a</main>x<div role=main>b</div>", "a\n\nb"),
    "streamed": (f"x<main>a{pending(0, '<p>x<!--$-->x<!--/$-->x</p><!--$-->x<!--/$-->x')}e</main>"
                 f"<div hidden id=S:5><p>b</p>{pending(1)}<template id=P:2></template></div>"
                 '<script>$RC("B:0","S:5")</script><div hidden id=S:1><p>c</div>'
                 '<div hidden id=S:2><p>d</div><script>$RC("B:1","S:1");$RS("S:2","P:2")</script>',
                 "a\n\nb\n\nc\n\nd\n\ne"),
    "streamed rows": (f"<table><tr><th>a<th>b</tr>{pending(0, '<tr><td>x</tr>')}</table>"
                      "<table hidden><tbody id=S:0><tr><td>c<td>d</table>"
                      '<script>$RC("B:0","S:0")</script>', "| a | b |\n| --- | --- |\n| c | d |"),
    "streamed to no place": ("<main>a</main>x<div hidden id=S:0>b</div>", "a\n\nb"),
    "streamed into itself": (f"<body>{pending(0)}<div hidden id=S:0>a{pending(0, 'b')}</div>"
                             '<script>$RC("B:0","S:0")</script>', "ab"),
    "stream that never came": (pending(0), "Loading"),
    "hidden body": (f"<main>Loading</main><div hidden>{PROSE}<p hidden>x</div><p hidden>x",
                    f"Loading\n\n{PROSE}"),
    "hidden beside a body": (f"<p>{PROSE}<div hidden>{PROSE * 9}</div>", PROSE),
    "hidden dialog on a short page": (f"a<div hidden role=dialog>{PROSE}</div>", "a"),
    "text outside a short main": (f"<main>Loading</main><p>{PROSE}", f"Loading\n\n{PROSE}"),
    "tabs": ("<button role=tab>a</button><div role=tabpanel hidden>b</div>", "a\n\nb"),
    "buttons with content": ("<h2><span><button>a</button></span></h2><button><h3>b</h3></button>"
                             "<p>c <button>d</button><table><th><button>e</button><th>f</table>"
                             "<p><button>x</button>",
                             "## a\n\n### b\n\nc d\n\n| e | f |\n| --- | --- |"),
    "footers": ("<article>a<div><footer>b</footer></div><div class=footer>c</div></article>"
                "<div><footer>x</footer></div><div class=footer>x</div>", "a\n\nb\n\nc"),
    "pop-up menu": ("<main><h1>a</h1><div> <input type=checkbox aria-haspopup=true>"
                    f"<label aria-hidden=true>x</label>{MENU}</div><p role=menu>x</p>b</main>",
                    "# a\n\nb"),
    "pop-up before text": ("<div><button aria-haspopup=true>x</button>a <a href=/b>b</a></div>",
                           "a [b](ORIGIN/b)"),
    "menu before the headline": (
        f"<title>Oak joints | Site</title><h1>Site</h1>{MENU}<h2>Oak joints</h2>{MENU}<p>{PROSE}",
        f"# Oak joints | Site\n\n## Oak joints\n\n{MENU_TEXT}\n\n{PROSE}\n\n***\n\n# Site\n\n"
        + MENU_TEXT),
    "menu before the first paragraph": (f"{MENU}<h2>a</h2><p>b<p>{PROSE}",
                                        f"## a\n\nb\n\n{PROSE}\n\n***\n\n{MENU_TEXT}"),
    "links after the headline": (f"<title>Index</title><h1>Index</h1>{MENU}<p>{PROSE}",
                                 f"# Index\n\n{MENU_TEXT}\n\n{PROSE}"),
    "links and little else": (f"{MENU}<p>{PROSE[:200]}", f"{MENU_TEXT}\n\n{PROSE[:200].strip()}"),
    "text before the headline": (f"<title>a</title><p>{PROSE}<h1>a</h1><p>{PROSE * 2}",
                                 f"# a\n\n{PROSE}\n\n# a\n\n{PROSE * 2}"),
    "text that needs no escape": ("snake_case, 2 * 3, a[0], C:\\dir, a < b, R&amp;D, #1",
                                  "snake_case, 2 * 3, a[0], C:\\dir, a < b, R&D, #1"),
    "text that does": ("<p># *a* _b_ &lt;c> [d](e)<p>1. f<p>[g]: h",
                       "\\# \\*a\\* \\_b\\_ \\<c> [d\\](e)\n\n1\\. f\n\n\\[g]: h"),
}


@pytest.fixture
def convert(fetch, site):
    def run(page):
        result = fetch(site.page(page, "text/html", path="/dir/page?q"), max_length=100000)
        return result["body"].replace(site.url(""), "ORIGIN"), result.get("note")
    return run


@pytest.mark.parametrize("page, markdown", CASES.values(), ids=CASES.keys())
def test_conversion(convert, page, markdown):
    assert convert(page) == (markdown, None)


def test_links_are_relative_to_where_the_redirects_led(fetch, site):
    site.page("<a href=b>c</a>", "text/html", path="/a/")
    assert fetch(site.redirect("/a/"))["body"] == f"[c]({site.url('/a/b')})"


def test_a_page_that_needs_its_scripts_says_so(convert):
    text, note = convert("<title>App</title><div id=root></div><script>start()</script>")
    assert text == "# App" and "set raw" in note


def test_deep_nesting_within_the_limit_keeps_its_text(convert):
    text, note = convert("<blockquote><ul><li>a" * 330)
    assert (text.count("a"), note) == (330, None)


@pytest.mark.parametrize("page", [
    "<div>" * 2000, "<ul><li>" * 100000,
    f"<base href=/{'a' * 50000}/>" + "<a href=b>c</a>" * 2000,
    f"<base href=/{'a' * 50000}/>" + "<a href=/b>c</a>" * 2000,
    "<ol start=99999999><li>" * 24 + "<pre>" + "a\n" * 500000,
    "<body>" + pending(0) + "".join(
        f'<div hidden id=S:{n}><b>{pending(n + 1)}</b></div><script>$RC("B:{n}","S:{n}")</script>'
        for n in range(2000))],
    ids=["deep", "deeper", "long base", "long base, short links", "wide margin", "deep stream"])
def test_a_page_past_the_limits_comes_as_html(convert, page):
    text, note = convert(page)
    assert text == page[:100000] and "too complex" in note


@pytest.mark.parametrize("page", ["<table><svg><desc><![CDATA[a]]>b",
                                  "<table><math><td><mo><select></table>b"])
def test_a_page_that_the_parser_fails_on_is_not_lost(convert, page):
    text, note = convert(page)
    assert (text == page and "parser failed" in note) if note else text.endswith("b")


class Reader(html.parser.HTMLParser):
    """Each word of a page, with the blocks that it stands in."""
    BLOCKS = {"h2", "ul", "ol", "li", "blockquote", "pre", "table", "td", "th", "a", "img", "hr"}

    def __init__(self, page):
        super().__init__()
        self.open, self.words = [], []
        self.feed(page)

    def handle_starttag(self, tag, _):
        if tag in self.BLOCKS:
            self.open.append(tag)

    def handle_endtag(self, tag):
        if tag in self.BLOCKS:
            assert self.open.pop() == tag

    def handle_data(self, data):
        self.words += [(word, *self.open) for word in data.split()]


def random_page(seed):
    choose = random.Random(seed).choice

    def several(make, counts=(1, 2, 3)):
        return "".join(make() for _ in range(choose(counts)))

    def text():
        pieces = [*"ab1*_`~\\<>[]()!#-+=|.:&;é   ", "&amp;", "**", "~~~", "---", "1. ", "<b>"]
        return html.escape(several(lambda: choose(pieces), range(5)) + choose(" x") + "y" +
                           several(lambda: choose(pieces), range(5)))

    def inline():
        return choose(["{} ", "{} ", " <code>{}</code> ", " <a href=/a>{}</a> ", "{} <br> z "]
                      ).format(text())

    def block(depth=0):
        def inner():
            return several(lambda: block(depth + 1))

        def row(cell):
            return "<tr>" + several(lambda: f"<{cell}>{inline()}</{cell}>", [3]) + "</tr>"

        kind = choose(["p", "p", "h2", "pre", "table"] + ["ul", "ol", "blockquote"] * (depth < 3))
        content = {"p": lambda: several(inline), "h2": inline, "blockquote": inner,
                   "pre": lambda: several(lambda: text() + "\n"),
                   "table": lambda: row("th") + row("td"),
                   }.get(kind, lambda: several(lambda: f"<li>{inner()}</li>"))()
        return f"<{kind}>{content}</{kind}>\n"

    return several(block, [40])


@pytest.mark.skipif(not shutil.which("cmark-gfm"), reason="cmark-gfm is not installed")
@pytest.mark.parametrize("seed", range(10))
def test_a_markdown_reader_finds_the_same_words_in_the_same_blocks(convert, seed):
    page = random_page(seed)
    markdown, _ = convert(page)
    again = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough"],
                           input=markdown.replace("<br>", " "), capture_output=True, text=True,
                           check=True).stdout
    assert Reader(again).words == Reader(page).words
