"""The cards of the bundled sentiment models."""

_LIMITS = """
## Limits

- The probabilities take the three classes to be equally common, so no labelled sample's mix sets a
  prior. Compare places and periods with them; do not take their level as the true share of a mood.
- It misses sarcasm, and does not know what a feeling is about. Bad news told plainly often reads
  as negative.
"""
ENGLISH_CARD = (
    """# Bundled English sentiment model

Two small models whose probabilities are averaged geometrically: the `linear` method with its
lexicon, and a convolution over three words at a time. Both learned from people's labels and from a
fine-tuned RoBERTa's. It holds hashes and weights, and no text. Each feature is in the public
vocabularies below or was used by 10 authors; where a source names none, a post counts as one.
scripts/train_sentiment.py says how to rebuild it.

| Source | Use | Terms |
|---|---|---|
| TweetEval train: {rows:,} tweets, labelled by the SemEval annotators | fitting | CC BY 3.0 |
| {soft:,} posts from the four sets below, model-labelled by roberta-base fine-tuned on TweetEval \
| fitting | roberta-base: MIT |
| A 2017 stream from the central US (anjalimbhatt/sicss-culturalvariation) | posts | MIT |
| GeoCOV19Tweets (Lamsal), training authors | posts | citation asked |
| Kaggle's "Coronavirus tweets NLP", training file | posts, not its labels | unknown |
| CrisisLexT26 | posts | MIT |
| The embedding tables of roberta-base and all-MiniLM-L6-v2 | word vectors | MIT; Apache-2.0 |
| The VADER lexicon (Hutto and Gilbert 2014) | word and emoji valences, negating words | MIT |
| {made_up} made-up sentences on test results, and emoji valences; model-labelled | fitting | MIT |

It was tuned and calibrated on TweetEval's {held:,} dev tweets, where macro-recall is {recall:.3f}
and expected calibration error {error:.3f}. Dev is easier than test; docs/figures.md has the test
figures.
"""
    + _LIMITS
    + "- People labelled only tweets of 2013-16. On later words it copies a model, and on emoji\n"
    + "  that model and a list of valences.\n"
)
ARABIC_CARD = (
    """# Bundled Arabic sentiment model

The `linear` method with its lexicon. It holds hashes and weights, no text, and no learned feature
of fewer than 10 distinct posts; the source names no authors. Rebuild it with
`python scripts/train_sentiment.py ar DATA_FOLDER`.

| Source | Use | Terms |
|---|---|---|
| ArSarcasm-v2 train (Abu Farha et al. 2021): {rows:,} labelled tweets | fitting | MIT |
| Arabic word valences and negating words, and emoji valences; model-labelled | features | MIT |
| The VADER lexicon (Hutto and Gilbert 2014) | English word and emoji valences | MIT |

It was calibrated on {held:,} more training tweets, kept back from fitting, where macro-recall is
{recall:.3f} and expected calibration error {error:.3f}. The test split is harder; docs/figures.md
has its figures.
"""
    + _LIMITS
    + "- Its tweets are mostly MSA and Egyptian, and many are about politics. It saw almost no\n"
    + "  Maghrebi, no tweet labelled Iraqi, and no Arabic in Latin letters.\n"
)
