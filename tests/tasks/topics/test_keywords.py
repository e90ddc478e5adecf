import polars as pl
import pytest
import xlsxwriter
from topic_posts import make_posts

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.tasks.topics.keyword_file import read_keywords
from isogloss.tasks.topics.keywords import KeywordLayer
from isogloss.text.tokens import tokenize

LISTS = {"Vaccines": ["vaccin*", "side effects", "#jab"], "Café life": ["café", "latte"]}
TYPED = {
    "lines": "Vaccines: vaccin*, side effects, #jab\nCafé life: café, latte",
    "untidy": "# mine\r\n\r\n Vaccines =  vaccin*; “Side  Effects” #jab,\r\n"
    "Café life:café,\r\n latte",
    "yaml": "---\nVaccines:\n  - vaccin*  # any ending\n  - side effects\n  - '#jab'\n"
    "Café life: [café, latte]",
    "records": "topics:\n- name: Vaccines\n  keywords: [vaccin*, side effects, '#jab']\n"
    "- name: Café life\n  keywords:\n    - café\n    - latte",
    "query": '1. Vaccines: vaccin* OR "side effects" OR #jab\n2. Café life: café | latte',
    "lists": "Vaccines:\nvaccin*\nside effects\n#jab\n\nCafé life:\ncafé\nlatte",
    "pasted": '```json\n{"Vaccines.": "vaccin*, side effects, #jab.",'
    '"Café life": "café,latte"}\n```',
    "json": '{"Vaccines": ["vaccin*", "side effects", "#jab"], "Café life": "café, latte"}',
    "csv": 'topic,keywords\nVaccines,"vaccin*, side effects, #jab"\nCafé life,"café, latte"',
    "unquoted": "Topic,Keywords\nVaccines,vaccin*,side effects,#jab\nCafé life,café,latte",
    "long": "My list: 2024;;\nnote;Word;Theme\nx;vaccin*;Vaccines\n;café;Café life\n;latte;\n"
    ";side effects;vaccines\n;#jab;Vaccines\n;;",
    "tabs": "Vaccines\tvaccin*, side effects, #jab\nCafé life\tcafé, latte",
}


@pytest.mark.parametrize("layout", TYPED)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_type_them(layout, encoding, tmp_path):
    (tmp_path / "own.txt").write_bytes(TYPED[layout].encode(encoding))
    assert read_keywords(tmp_path / "own.txt") == LISTS


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "own.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(1, 1, ["Topic", "Keyword 1", "Keyword 2", "Keyword 3"])
        for row, (name, words) in enumerate(LISTS.items(), 2):
            sheet.write_row(row, 1, [name, *words])
    assert read_keywords(tmp_path / "own.xlsx") == LISTS


def test_arabic_punctuation_parts_keywords(tmp_path):
    (tmp_path / "own.txt").write_text("الصحة: لقاح، جرعة؛ مستشفى", encoding="utf-8")
    assert read_keywords(tmp_path / "own.txt") == {"الصحة": ["لقاح", "جرعة", "مستشفى"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no keywords"),
        ("jab\ndose", "the line 'jab' names no topic"),
        ("a: jab\nschools teacher", "the line 'schools teacher' names no topic"),
        ("vaccines,schools\njab,teacher", "needs the headers topic and keywords"),
        ("a: jab\nb:", "the topic b has no keywords"),
        ("a: jab, ???", r"\?\?\? has no word to look for"),
        ("a: jab dose shot nurse needle clinic booster", "Put commas between keywords"),
        ("a: *virus", "the only operator is a closing"),
        ("a: flu AND jab", "the only operator is a closing"),
        ("a:\n- jab\nschools\n- exam", "the line 'schools' names no topic"),
        ("a:\njab\ndose\n\nschools\nexam", "the line 'schools' names no topic"),
        ("a:\n  jab\nschools\n  exam", "the line 'schools' names no topic"),
        ("a: jab,\n\nschools exam, class", "the line 'schools exam, class' names no topic"),
        ("a: jab,\nhealth, safety: mask", "'safety: mask' has a colon"),
        ("name: a\nnote: mine\nkeywords: jab", "note is neither"),
        ('{"a": ["jab"', "line 1 column"),
        ("a: " + "jab, " * 300_000, "larger than the limit"),
    ],
    ids=range(17),
)
def test_what_cannot_be_understood_is_refused(content, message, tmp_path):
    (tmp_path / "own.txt").write_text(content)
    with pytest.raises(IsoglossError, match=message):
        read_keywords(tmp_path / "own.txt")


@pytest.mark.parametrize(
    ("keyword", "found", "missed"),
    [
        ("jab", ["JAB!", "#jab", "ᴊᴀʙ"], ["jabs", "@jab", "https://example.org/jab"]),
        ("biden", ["Biden's plan", "BIDEN’S"], ["bidens"]),
        ("women's day", ["Women’s Day", "womens day"], ["women day", "day for women's"]),
        ("école", ["à l’école", "jour d'école"], ["lécole"]),
        ("vaccin*", ["Vaccines", "#vaccinated", "vaccin"], ["vacci", "unvaccinated"]),
        (
            "stay home",
            ["Stay, home", "#StayHome", "#stay_home"],
            ["stay", "home stay", "stay at home"],
        ),
        ("side effect*", ["side effects"], ["side", "effects"]),
        ("covid-19", ["COVID 19", "#covid19", "covid_19"], ["covid"]),
        ("#StayHome", ["#stayhome"], ["home"]),
        ("@who", ["ask @WHO"], ["who asked"]),
        ("café", ["cafe"], ["caff"]),
        ("لقاح", ["اللقاح", "وباللقاح", "لَقَاح"], ["لقاء"]),
        ("حظر تجول", ["#حظر_التجول", "وحظر التجول"], ["حظر"]),
        ("疫苗接种", ["今天疫苗接种开始"], ["疫苗"]),
        ("💉", ["done💉"], ["done"]),
    ],
)
def test_what_a_keyword_finds(keyword, found, missed):
    topics = KeywordLayer({"own": [keyword]}).assign(tokenize(pl.Series(found + missed)))
    assert topics.tolist() == [0] * len(found) + [-1] * len(missed)


def test_a_post_goes_to_the_topic_with_most_keywords_and_then_the_first():
    layer = KeywordLayer({"a": ["jab"], "b": ["bus", "train"]})
    assert layer.assign(tokenize(pl.Series(["jab bus train", "bus bus jab"]))).tolist() == [1, 0]


def test_keyword_topics_alone_and_beside_discovered_ones():
    posts, own = make_posts(), {"Jabs": ["jab", "dose"]}
    has_keyword = posts["text"].str.contains("jab|dose").to_list()
    alone = isogloss.topics(posts, keywords=own)
    assert alone.topics["name"].to_list() == ["Jabs"]
    assert "vaccine" in alone.topics["words"][0].split()
    assert alone.posts["topic"].is_not_null().to_list() == has_keyword
    beside = isogloss.topics(posts, keywords=own, topics=4)
    assert beside.topics.height == 5
    assert (beside.posts["topic"] == 0).to_list() == has_keyword


def test_keywords_work_on_two_posts_and_an_unmet_topic_is_named():
    posts = pl.DataFrame({"text": ["my jab", "hello"]})
    with pytest.warns(IsoglossWarning, match="Buses: none of 2 sampled posts has 'bus train'"):
        found = isogloss.topics(posts, keywords={"Jabs": "jab", "Buses": "bus train"})
    assert found.posts["topic"].to_list() == [0, None]
