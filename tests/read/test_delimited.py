import pytest

from isogloss.errors import IsoglossError
from isogloss.read.files import stream

CLEAN = 'id,author,text,lat,lon\n1,ann,"Café, ""olé""\nà 5 €",52.4,4.9\n2,bob,it’s très bien,,\n'
SEMICOLONS = (
    'id;author;text;lat;lon\n1;ann;"Café, ""olé""\nà 5 €";52,4;4,9\n2;bob;it’s très bien;;\n'
)


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n")),
        CLEAN.replace("lon\n", "lon\r").replace("4.9\n", "4.9\r"),
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\n" + SEMICOLONS,
        "Tweets\nDate:,2021-01-03\n\n" + CLEAN,
        "My export,,,,\n,,,,\n" + CLEAN,
        CLEAN.replace("\n2,", "\n\n,,,,\n2,") + "\n\n",
        CLEAN.replace("id,author,text", " ID ,Author,TEXT"),
        CLEAN.removesuffix("\n"),
        CLEAN.replace('""', '\\"').replace("\nà", "&#10;à"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(read, saved):
    result = read(saved)
    assert result.table.select("id", "author", "text", "lat", "lon").rows() == [
        ("1", "ann", 'Café, "olé"\nà 5 €', 52.4, 4.9),
        ("2", "bob", "it’s très bien", None, None),
    ]
    assert (result.ledger["read"], result.warnings) == (2, [])


def test_windows_arabic(read):
    text = "صباح الخير يا أصدقاء"
    assert read(f"text\n{text}\n".encode("cp1256"))["text"] == [text]


def test_encoding_can_be_named(read):
    assert read("text\n東京です\n".encode("shift_jis"), encoding="shift_jis")["text"] == [
        "東京です"
    ]


def test_an_accent_late_in_the_file(read, monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 600)
    assert read(b"text\n" + b"plain\n" * 500 + b"caf\xe9 cr\xe8me\n")["text"][-1] == "café crème"


def test_one_stray_byte_does_not_garble_the_rest(read):
    result = read("id,text\n1,café 😀\n2,naïve\n".encode() + b"3,cut \xc2\n")
    assert result["text"] == ["café 😀", "naïve", "cut \ufffd"]


def test_bad_rows_cost_only_themselves(read):
    result = read(
        'id,text,lang\n1,"two\nlines",en\n2,short\n3,a,b,c\n'
        '4,"open,en\n5,"fine",en\n6,5" disk,en,\n7,"cu'
    )
    assert result["text"] == ["two\nlines", "fine", '5" disk']
    assert result.rejected_lines() == [4, 5, 6, 9]
    assert len(result.warnings) == 1


def test_quotes_are_text_in_an_unquoted_tsv(read):
    texts = ['"Hello" she said', '"never closed', "plain", 'ends so"']
    assert read("id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts)))["text"] == texts


def test_rows_that_cross_blocks(read, monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 97)
    texts = [f"é {n}\n" + "line, more\n" * (n % 7) + "end" for n in range(40)]
    result = read("id,text\r\n" + "".join(f'{n},"{t}"\r\n' for n, t in enumerate(texts)) + "bad\n")
    assert result["text"] == texts
    assert result.rejected_lines() == [2 + sum(text.count("\n") + 1 for text in texts)]


def test_a_value_is_not_taken_for_the_header(read):
    with pytest.raises(IsoglossError, match="among Nr, Typ, Inhalt"):
        read("Nr,Typ,Inhalt\n1,comment,hello\n2,post,hi\n")


def test_a_row_of_totals_is_no_post(read):
    assert read("id,text,likes\n1,a,5\nTotal,,5\n").counts() == {"a row of totals": 1}


def test_joined_files_repeat_their_header(read):
    result = read("id,text\n1,a\nid,text\n2,b\n")
    assert (result["text"], result.ledger["notices"]) == (["a", "b"], 1)


def test_one_column_keeps_its_commas_and_blanks(read):
    result = read(
        'location\nAustin, TX\n\n""\nAustin, TX\n', needs=("profile_location",), every_row=True
    )
    assert result["profile_location"] == ["Austin, TX", None, None, "Austin, TX"]


def test_every_row_keeps_copies_and_unreadable_rows(read):
    result = read("id,lat,lon\n1,5,6\n1,5,6\n2\n,,\n", needs=("profile_location",), every_row=True)
    assert result["lat"] == [5, 5, None, None]
    assert sum(result.counts("repairs").values()) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "id,body_html,when\n1,a,b\n",
            "among id, body_html, when. Name it with --column text=body_html",
        ),
        ('{"id": 1, "msg": "a"}\n', "among id, msg. Name it with --column text=msg"),
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("id,text\n", "no rows"),
        ("[]", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        (b"PAR1\x15 and no more", "cut off or damaged"),
        (b"PK\x03\x04 and no more", "cut off or damaged"),
        ("id,text\n1,a,b\n", "line 2"),
    ],
)
def test_input_with_no_posts_is_refused(read, content, message):
    with pytest.raises(IsoglossError, match=f"input0.*{message}"):
        read(content)
