import pytest

from extraction.extractors.builtin.law_titles import find_titles
from extraction.lexicon.countries import load_language


def titles(text, language="en"):
    return find_titles(text, text.lower(), load_language(language))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Under the Harbor Revenue Act of 1957, rates fell.", ["Harbor Revenue Act of 1957"]),
        ("In March, Harbor Act grants rose.", ["Harbor Act"]),
        (
            "The Harbor Acts of 1955, 1956, and 1957 raised tolls.",
            ["Harbor Act of 1955", "Harbor Act of 1956", "Harbor Act of 1957"],
        ),
        (
            "The Pension Amendments of 1956 and 1957 passed.",
            ["Pension Amendments of 1956", "Pension Amendments of 1957"],
        ),
        ("Acts of war and the Harbor Acts are old.", []),
        ("See Title II of the Harbor Act.", ["Harbor Act"]),
        ("The 1957 Harbor Act and the Canal Act passed.", ["1957 Harbor Act", "Canal Act"]),
        ("The Harbor Act and Canal Tolls Act passed.", ["Harbor Act", "Canal Tolls Act"]),
        (
            "It is the Jobs, Growth, and Thrift Act of 2031.",
            ["Jobs, Growth, and Thrift Act of 2031"],
        ),
        ("the Pension Relief for the Blind Act", ["Pension Relief for the Blind Act"]),
        ("Effects of the Harbor Act", ["Harbor Act"]),
        ("the Workers First Relief Act", ["Workers First Relief Act"]),
        ("the President's Thrift Act", ["Thrift Act"]),
        ("the Treasury-sponsored Thrift Act", ["Thrift Act"]),
        ("the Children's Milk Act", ["Children's Milk Act"]),
        ("the Old Age Act Amendments of 1958", ["Old Age Act Amendments of 1958"]),
        ("THE THRIFT AND REVENUE ACT OF 1957", ["Thrift and Revenue Act of 1957"]),
        ("the Harbor Act ot 1957", ["Harbor Act of 1957"]),
        ("the Finance (No. 3) Act 2031", ["Finance (No. 3) Act 2031"]),
        ("the Further Appropriations Act, 2031", ["Further Appropriations Act, 2031"]),
        ("funds from the Harbor Act for 2031", ["Harbor Act"]),
        ("The Act passed, and they must act now.", []),
        ("President Bill Smith met Federal Law Enforcement officers.", []),
    ],
)
def test_a_title_is_found_with_its_own_words_only(text, names):
    assert [title.name for title in titles(text)] == names


@pytest.mark.parametrize(
    ("text", "aliases"),
    [
        ("the Thrift and Growth Act of 2031 (TAGA) passed", ("TAGA",)),
        ("the Thrift and Growth Act (TAGA) of 2031 passed", ("TAGA",)),
        ("the Thrift and Growth Act of 2031 (the Thrift Act) passed", ("Thrift Act",)),
        ("H.R. 77, the Thrift and Growth Act of 2031, passed", ("H.R. 77",)),
        ("the Thrift and Growth Act of 2031 (Public Law 122–9) passed", ("Public Law 122-9",)),
    ],
)
def test_short_names_and_numbers_beside_a_title_are_its_aliases(text, aliases):
    [title] = titles(text)
    assert (title.name, title.year, title.aliases) == (
        "Thrift and Growth Act of 2031",
        2031,
        aliases,
    )


def test_a_malay_title_begins_with_its_kind():
    [title] = titles("Di bawah Akta Cukai Pelabuhan dan Terusan (Pindaan) 2031, kadar naik.", "ms")
    assert (title.name, title.year) == ("Akta Cukai Pelabuhan dan Terusan (Pindaan) 2031", 2031)
