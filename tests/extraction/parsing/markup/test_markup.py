"""Web pages, Markdown and Word documents: all of the body, as printed, and nothing else."""

import socket

import pytest

from extraction.parsing.cleaned_text import CleanedText, PageText, flatten
from extraction.parsing.files import read_file
from extraction.parsing.pages import LIMITS, Cause, Limits, ReadError
from extraction.parsing.tables.detect import page_tables
from extraction.sentences import split_sentences
from tests.extraction.ingest.files import zipped
from tests.extraction.parsing.markup.wordprocessing import (
    LOWERED,
    RAISED,
    docx,
    paragraph,
    run,
    table,
)

ACT = "The Harbour Duty Act of 1987 cut the duty on cargo to 5 percent."
PLAIN = "We will also abolish the toll on ferries, which islanders have long resented."
LONG = f"<p>{PLAIN}</p>" * 20


class Read:
    def __init__(self, path, limits):
        self.contents = read_file(path, path.name, limits)
        self.pages = list(self.contents.pages)
        cleaned = CleanedText([PageText(page.number, page.text, page.cuts) for page in self.pages])
        self.body = flatten(cleaned.text[: cleaned.body_length])
        self.notes = flatten(cleaned.text[cleaned.body_length :])
        self.sentences = [flatten(cleaned.text[a:b]) for a, b in split_sentences(cleaned.text)]


@pytest.fixture
def read(tmp_path):
    def read(ending, content, limits=LIMITS):
        path = tmp_path / f"speech.{ending}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Read(path, limits)

    return read


MODERN = f"""<!DOCTYPE html><title>Budget 1988</title><style>.off {{ display: none }}</style>
<body class="has-sidebar nav-open"><script>document.write("Scripted")</script><!-- Remark -->
<div class="cookie-banner"><h2>Cookies</h2><p>We use cookies.</p><button>Accept</button></div>
<a class="skip-link" href="#main">Skip</a><header role="banner">The Treasury's site</header>
<nav><a href="/">Home</a></nav><noscript>Turn scripts on.</noscript>
<main><header><h1>Budget</h1></header><p>{ACT}</p><p hidden>Draft.</p><p class="off">Old.</p>
<span style="display: none">Unseen.</span><span class="visually-hidden">Opens a tab</span>
<div class="share"><a href="/a">Post it</a> <a href="/b">Mail it</a></div><p>{PLAIN}</p></main>
<aside><h2>See</h2><a href="/c">Another budget</a></aside><footer>All content is free.</footer>"""
TABLE_LAYOUT = f"""<table><tr><td><a href="/">Home</a> &gt; <a href="/b">Budgets</a><tr><td><table>
<tr><td><a href="/1">One</a><br><a href="/2">Two</a><td><h1>Budget</h1><font><p>{ACT}<p>{PLAIN}
</table><tr><td>Disclaimer: nobody is liable.<tr><td>Hosted by the Computer Office</table>"""
IN_A_FORM = f"""<form><input value="state"><div id="menu">Sections <select><option>Tax</select>
</div><div><h1>Budget</h1>{ACT}</div></form></body></html><p>{PLAIN}"""
FROM_WORD = f"""<html><head><!--[if gte mso 9]><xml><o:Author>Clerk</o:Author></xml><![endif]-->
</head><body><p class=MsoTitle><b>Budget<o:p></o:p></b></p><p><o:p>&nbsp;</o:p></p>
<p class=MsoNormal><st1:place>{ACT}</st1:place></p><p><![if !supportLists]><![endif]>{PLAIN}</p>"""


@pytest.mark.parametrize(
    "page", [MODERN, TABLE_LAYOUT, IN_A_FORM, FROM_WORD], ids=["modern", "table", "form", "word"]
)
def test_a_page_gives_its_body_without_the_site(read, page):
    assert read("html", page).sentences == ["Budget", ACT, PLAIN]


@pytest.mark.parametrize(
    "holder",
    [
        '<section id="employee-share-schemes">{}</section>',
        '<div class="related-measures sidebar">{}</div>',
        "<aside>{}</aside>",
        "<article><footer>{}</footer></article>",
        '<main><div class="table-footer">{}</div></main>',
        '<div class="with-nav"><main>{}</main></div>',
        "<details><summary>More</summary>{}</details>",
        '<button aria-controls="s">Open</button><div id="s" hidden>{}</div>',
        '<div class="accordion-body" style="display:none">{}</div>',
        '<style>.t{{display:none}} .t.on{{display:block}}</style><div class="t">{}</div>',
        '<style>@media print{{.t{{display:none}}}}</style><div class="t">{}</div>',
        '<ul><li><a href="/a">{0}</a><li><a href="/b">{0}</a></ul>',
    ],
)
def test_body_text_that_looks_like_furniture_is_kept(read, holder):
    words = "The levy on shares held by employees will be abolished in April."
    assert words in read("html", LONG + holder.format(words)).body


@pytest.mark.parametrize("opening", ["<nav>", "<div hidden>", '<div id="footer">', "<noscript>"])
def test_no_mark_removes_the_greater_part_of_a_page(read, opening):
    assert read("html", f"<p>Budget.</p>{opening}{LONG}").body.count(PLAIN) == 20


def test_long_text_that_is_left_out_is_named(read):
    speech = read("html", f"{LONG * 2}<div hidden>A draft. {LONG}</div>")
    assert speech.body.count(PLAIN) == 40
    assert "It begins “A draft. We will" in speech.contents.note


def test_a_tag_left_open_in_every_paragraph_loses_nothing(read):
    assert read("html", f"<font><p>{PLAIN}</p>" * 1500).body.count(PLAIN) == 1500


@pytest.mark.parametrize(
    ("ending", "source", "printed"),
    [
        ("html", "$750<sup>4</sup> in 1987<sup>5, 6</sup>.", "$750 in 1987."),
        ("html", 'of 1987<a href="#_ftn1"><span>[1]</span></a> and', "of 1987 and"),
        ("html", '$750<sup><a href="#fn:1">[footnote 1]</a></sup> a', "$750 a"),
        ("html", '$750<a href="#n4">4</a> in part <a href="#p4">4</a>', "$750 in part 4"),
        ("html", '<style>.c{vertical-align:super}</style>$750<span class="c">4</span>', "$750"),
        ("html", "12.5<sup>1/</sup> and 9<sup>a</sup>", "12.5 and 9"),
        ("html", "7<sup>1</sup>/<sub>2</sub>, 7<sup>1</sup>&frasl;<sub>2</sub>", "7½, 7½"),
        ("html", "7<sup>1/2</sup>, 7<sup>1/</sup><sub>2</sub>, 7&frac12;", "7½, 7½, 7½"),
        ("html", "the 5<sup>th</sup> of 9 m<sup>2</sup>", "the 5th of 9 m²"),
        ("html", "to <s>10</s><del>11</del> <ins>12</ins>", "to 12"),
        ("html", 'to <span style="text-decoration: line-through">10</span>12', "to 12"),
        ("html", "in&shy;come of <b>1</b>2&nbsp;&lt;b&gt;", "income of 12 <b>"),
        ("html", '<ol start="4" type="a"><li>Tea<li><p>Salt</ol>', "d. Tea e. Salt"),
        ("html", "<table><tr><td>12.<td>Duty falls.</table>", "12. Duty falls."),
        (
            "md",
            "From $5 to $7, **5%** and *the Act of 1987*.",
            "From $5 to $7, 5% and the Act of 1987.",
        ),
        ("md", "Rates of 5%*, 6%*, 2*3*4 and A*STAR.", "Rates of 5%*, 6%*, 2*3*4 and A*STAR."),
        ("md", "To ~~10~~ 12, or ~5 to ~6, in 1987[^9].", "To 12, or ~5 to ~6, in 1987."),
        ("md", "7. Tea.\n\n9. Salt.\n\n2020. We go on.", "7. Tea. 9. Salt. 2020. We go on."),
        ("md", "##\xa0A*STAR and A*STAR", "A*STAR and A*STAR"),
        ("md", "1. Tea\n1. Salt", "1. Tea 2. Salt"),
        ("md", "    Class `C' and **class** `D'.", "Class `C' and class `D'."),
        ("md", "> 24 months\n\n> Quoted.", "> 24 months Quoted."),
        ("md", "See [it](a.html).![A chart](c.png)<script>x()</script><!-- y -->", "See it."),
    ],
)
def test_numbers_read_as_printed(read, ending, source, printed):
    assert read(ending, source).body == printed


NOTE = "It lapsed in 1990."
CITED = '<w:r><w:footnoteReference w:id="2"/></w:r>'


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        ("md", f"It cost $750[^cost] a year.\n\n[^cost]: {NOTE}\n\n{PLAIN}"),
        ("html", f"<p>It cost $750<sup>1</sup> a year.<p><sup>1</sup> {NOTE}<p>{PLAIN}"),
        (
            "html",
            f'<p>It cost $750<sup>1</sup> a year.<p>{PLAIN}<footer><div class="footnotes">'
            f'<p>{NOTE} <a href="#ref">↩</a></div></footer>',
        ),
        (
            "docx",
            docx(
                paragraph("It cost $750", CITED, " a year."),
                paragraph(PLAIN),
                footnotes=f'<w:footnote w:id="2">{paragraph(NOTE)}</w:footnote>',
            ),
        ),
    ],
    ids=["md", "raised", "named", "docx"],
)
def test_a_footnote_is_an_aside(read, ending, content):
    speech = read(ending, content)
    assert (speech.body, speech.notes) == (f"It cost $750 a year. {PLAIN}", NOTE)


HEADING = "What the changes in the duty on cargo will mean for ordinary shippers"
ROWS = [["Tax", "1987", "1988"], ["Cargo duty", "12.5", "9.0"], ["Tolls", "3.1", "2.2"]]
ROWS += [["Salt", "1.4", "1.6"]]


def speeches(count):
    """The same speech in each format."""
    style = '<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>'
    heading = paragraph(HEADING, properties='<w:pStyle w:val="H"/>')
    rows = ["|".join(row) for row in (ROWS[0], ["-"] * 3, *ROWS[1:])]
    cells = "".join("<tr><td>" + "<td>".join(row) for row in ROWS)
    return {
        "md": "---\ntitle: Budget\nlayout: post\n---\n"
        + f"## {HEADING}\n{ACT}\n\n" * count
        + "\n".join(rows),
        "htm": "<title>Budget</title>" + f"<h2>{HEADING}</h2>{ACT}" * count + f"<table>{cells}",
        "docx": docx(
            *[heading, paragraph(ACT)] * count, table(*ROWS), title="Budget", styles=style
        ),
    }


def test_every_format_gives_the_same_pages_headings_and_table(read):
    first, *others = (read(*speech) for speech in speeches(100).items())
    assert [other.pages for other in others] == [first.pages] * 2
    assert [speech.contents.title for speech in (first, *others)] == ["Budget"] * 3
    assert first.sentences[:200] == [HEADING, ACT] * 100
    assert first.sentences[201] == "Cargo duty | 12.5 | 9.0"
    assert first.contents.count == len(first.pages) == 5
    assert all(page.text.startswith(HEADING) for page in first.pages)
    (found,) = page_tables(first.pages[-1].text, b"", 0, 0)
    assert found.rows == ROWS[1:]


def test_a_merged_heading_heads_each_of_its_columns(read):
    (page,) = read(
        "html",
        "<table><tr><th rowspan=2>Measure<th colspan=2>1996<th colspan=3>1997"
        "<tr><th>Cash<th>Accrual<th>Cash<th colspan=2>Accrual"
        "<tr><td>Fuel<td>10<td>11<td>12<td colspan=2>13"
        "<tr><td>Beer<td colspan=2>n.a.<td>22<td colspan=2>23</table>",
    ).pages
    (found,) = page_tables(page.text, b"", 0, 0)
    assert found.header == ["Measure", "1996 Cash", "1996 Accrual", "1997 Cash", "1997 Accrual"]
    assert found.rows == [["Fuel", "10", "11", "12", "13"], ["Beer", "n.a.", "", "22", "23"]]


@pytest.mark.parametrize(
    ("declared", "title"),
    [("Budget | The Treasury", "Budget"), ("Budget | 1988", "Budget | 1988")],
)
def test_a_sites_name_is_no_part_of_the_title(read, declared, title):
    assert read("html", f"<title>{declared}</title><h1>Budget</h1>{LONG}").contents.title == title


def test_wrapped_markdown_flows_but_separate_lines_stay_apart(read):
    (page,) = read("md", "Duties\nWe cut the duty on\ncargo in two steps:\na) now\nb) in May").pages
    assert page.text == "Duties\nWe cut the duty on cargo in two steps:\na) now\nb) in May"


def test_word_text_reads_with_its_changes_accepted(read):
    gone = "<w:del><w:r><w:delText>10</w:delText></w:r></w:del>"
    speech = docx(
        paragraph("Duty falls to ", gone, properties="<w:rPr><w:del/></w:rPr>"),
        paragraph(
            run("11", "<w:dstrike/>"),
            run("secret", "<w:vanish/>"),
            "<w:ins>" + run("7", '<w:strike w:val="0"/>') + "</w:ins>",
            run("1", RAISED),
            "/",
            run("2", LOWERED),
            f"<w:sdt><w:sdtContent>{run(' percent on the 5')}</w:sdtContent></w:sdt>",
            run("th", RAISED),
            "<w:r><w:instrText>PAGE</w:instrText></w:r>",
            f"<w:fldSimple>{run('.')}</w:fldSimple>",
        ),
    )
    assert read("docx", speech).sentences == ["Duty falls to 7½ percent on the 5th."]


def test_a_text_box_is_read_once_after_the_sentence_that_it_is_set_in(read):
    box = f"<w:txbxContent>{paragraph(ACT)}</w:txbxContent>"
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawn = f"<w:r><mc:AlternateContent>{twice}</mc:AlternateContent></w:r>"
    assert read("docx", docx(paragraph("Tolls ", drawn, "end."))).sentences == ["Tolls end.", ACT]


def test_word_paragraphs_keep_their_automatic_numbers(read):
    def level(depth, start, style, text):
        return (
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
        )

    def item(text, depth):
        numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>'
        return paragraph(text, properties=numbered)

    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{level(0, 41, "decimal", "%1.")}'
        f"{level(1, 1, 'lowerRoman', '(%2)')}</w:abstractNum>"
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    items = item("A", 0), item("B", 1), item("C", 1), paragraph("D"), item("E", 0), item("F", 1)
    assert (
        read("docx", docx(*items, numbering=numbering)).body == "41. A (i) B (ii) C D 42. E (i) F"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["html", "md"])
def test_encodings_give_the_same_text_whatever_is_declared(read, ending, encoding):
    words = "The “café” levy of £5 — a head tax — was repealed."
    source = f'<meta charset="windows-1252">\r\n\r\n{words}'
    assert read(ending, source.encode(encoding)).body == words


def test_nothing_that_a_page_names_is_loaded(read, tmp_path):
    (tmp_path / "other.html").write_text("Another file.")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        page = f'<link rel="stylesheet" href="{url}"><script src="{url}"></script><img src="{url}">'
        page += f'<iframe src="other.html"></iframe><object data="other.html"></object>{ACT}'
        assert read("html", page).body == ACT
        with pytest.raises(BlockingIOError):
            server.accept()


WHOLE = docx(paragraph(ACT))
OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(9000)
ENTITIES = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
BAD = [
    ("html", "<script>fill()</script><div id=app></div>", Cause.EMPTY, "print it to PDF"),
    ("html", "%PDF-1.4", Cause.MISLABELLED, "a PDF named as .html"),
    ("html", WHOLE, Cause.MISLABELLED, "Office document named as .html"),
    ("html", "<div>" * 200_000, Cause.OVER_LIMIT, "2,000 deep"),
    ("html", "<b>" * 2500, Cause.OVER_LIMIT, "2,000 deep"),
    ("md", ">" * 500 + ACT, Cause.OVER_LIMIT, "100 deep"),
    ("md", bytes(range(256)) * 9, Cause.MISLABELLED, "not a text file"),
    ("docx", "", Cause.EMPTY, "empty"),
    ("docx", docx(), Cause.EMPTY, "no text"),
    ("docx", "<html><title>Not Found</title>", Cause.MISLABELLED, "Not Found"),
    ("docx", zipped({"a.txt": ACT}), Cause.MISLABELLED, "a zip archive"),
    ("docx", OLD_OFFICE, Cause.MISLABELLED, "an old Word"),
    ("docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), Cause.ENCRYPTED, "password"),
    ("docx", WHOLE[:-200], Cause.CORRUPT, "cut short"),
    ("docx", docx("<w:p>"), Cause.CORRUPT, "corrupt"),
    ("docx", docx("<w:sdt>" * 5000 + "</w:sdt>" * 5000), Cause.CORRUPT, "depth"),
    ("docx", docx(paragraph("&b;"), prologue=ENTITIES), Cause.CORRUPT, "entities"),
    ("docx", docx(paragraph("&b;"), prologue=" " * 9000 + ENTITIES), Cause.CORRUPT, "entities"),
]


@pytest.mark.parametrize(("ending", "content", "cause", "words"), BAD, ids=[row[3] for row in BAD])
def test_a_bad_file_is_refused_with_its_cause(read, ending, content, cause, words):
    with pytest.raises(ReadError, match=words) as raised:
        read(ending, content)
    assert raised.value.cause == cause


@pytest.mark.parametrize(
    ("ending", "limits"),
    [
        ("md", Limits(markup_bytes=9000)),
        ("htm", Limits(pages=2)),
        ("docx", Limits(markup_bytes=9000)),
        ("docx", Limits(word_bytes=9000)),
        ("docx", Limits(word_parts=3)),
    ],
)
def test_a_file_past_a_limit_is_refused(read, ending, limits):
    with pytest.raises(ReadError, match="the limit of") as raised:
        read(ending, speeches(100)[ending], limits)
    assert raised.value.cause == Cause.OVER_LIMIT
