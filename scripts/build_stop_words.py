"""Rebuild the stop words from spaCy's lists (MIT): python scripts/build_stop_words.py"""

import runpy
from importlib.util import find_spec
from pathlib import Path

import polars as pl

from isogloss.text.stop_words import TABLE_PATH

# Chat spellings, fillers and dialect function words, which lists made from edited prose lack.
ADDED = {
    "en": """im ive id ill youre youve youll theyre theyve weve hes shes thats theres whats lets
    dont doesnt didnt cant couldnt wont wouldnt shouldnt isnt arent wasnt werent havent hasnt aint
    gonna wanna gotta got getting gets going goes like lol lmao lmfao omg haha hahaha yeah
    yes yep nah oh ok okay
    hey ya yall ur rt amp via im ima tho bc cuz rn af idk smh know think want need thing things
    way lot actually literally said says saying come let look right sure maybe etc heres""",
    "ar": """اللي الي مش مو ده دي دا هاد هاي هذي انا انت انتي احنا نحن ايه ايش وش شو ليش ليه كده كدا
    هيك بس عشان علشان يعني كمان برضو والله يا ولا فيه فيها عم رح راح لو اي ان انه انها او علي""",
    "es": "q pa xq jaja jajaja",
    "fr": "c'est j'ai n'est qu'il mdr",
    "pt": "pra pro vc q tá ta né kkk",
}
# spaCy counts these as stop words, but each can be what a post is about.
KEPT = {"en": {"empty", "alone", "serious", "call", "full"}}

languages = Path(find_spec("spacy").origin).parent / "lang"
rows = []
for path in sorted(languages.glob("*/stop_words.py")):
    language = path.parent.name
    words = runpy.run_path(str(path))["STOP_WORDS"] | set(ADDED.get(language, "").split())
    rows += [(language, word) for word in sorted(words - KEPT.get(language, set()))]
pl.DataFrame(rows, ["lang", "word"], orient="row").write_parquet(TABLE_PATH, compression_level=19)
