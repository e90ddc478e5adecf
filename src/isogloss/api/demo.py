"""`isogloss.demo`: the main job on a generated collection."""

from contextlib import nullcontext

from isogloss.analysis import FILES, Analysis, Plan, run_analysis
from isogloss.estimate.outside import read_outside
from isogloss.output import StrPath, staged_folder, write_table
from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.synthetic import POST_COLUMNS, flood_calls, generate
from isogloss.tasks.locate import Locating
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.tasks.topics.finding import TopicFinding

POSTS_FILE = "synthetic_posts.csv"
_FILES = (*FILES, POSTS_FILE)


def demo(*, output: StrPath | None = None, seed: int = 0) -> Analysis:
    """Analyse made-up posts with planted regions, topics and a change of mood.

    With `output`, also write the results and the posts themselves in that folder.
    """
    with staged_folder(output, replaces=_FILES) if output else nullcontext() as folder:
        posts, atlas = generate(seed=seed).select(POST_COLUMNS), load_atlas()
        plan = Plan(
            Locating(atlas, seed=seed),
            TopicFinding(seed=seed),
            SentimentScorer(),
            outside=read_outside(flood_calls(seed), atlas),
            synthetic=True,
        )
        with read_posts(posts) as collection:
            analysis = run_analysis(collection, plan)
        if folder:
            analysis.write(folder)
            write_table(posts, folder / POSTS_FILE)
    return analysis
