"""What a page calls each data set and each way of grouping posts."""

from .groups import DIALECT, NAMED, TARGET

ON = " → "  # between the set that a model was trained on and another that it is tested on

# fmt: off
DATASETS = {
    "hate-mix": ("The training mix", "The public sets that the shipped detectors learned from, "
                 "with model-written contrast examples."),
    "davidson": ("Davidson", "Tweets, labelled as hate, offensive or neither. Most are offensive."),
    "olid": ("OLID", "Tweets, labelled as offensive or not."),
    "stormfront": ("Stormfront", "Sentences from a white supremacist forum."),
    "vidgen": ("Vidgen", "Hateful and harmless posts that people wrote to fool a detector."),
    "measuring-hate-speech": ("Measuring Hate Speech", "Comments from YouTube, Reddit and Twitter, "
                              "each rated by several people."),
    "hatexplain": ("HateXplain", "Posts from Twitter and Gab, with the group attacked and the "
                   "words that decided each label."),
    "sbic": ("SBIC", "The Social Bias Inference Corpus: posts labelled as offensive or not, with "
             "the group attacked."),
    "hatecheck": ("HateCheck", "Short test sentences, written alike for seven groups. No model "
                  "here trains on them."),
    "gab": ("Gab Hate Corpus", "Posts drawn at random from Gab, so that few are hate."),
    "edos": ("EDOS", "Posts from Gab and Reddit, labelled as sexist or not."),
    "hatemoji": ("Hatemoji", "Hate that is written with emoji, beside harmless twins."),
    "goemotions": ("GoEmotions", "Everyday Reddit comments, all counted as non-hate."),
    "mtc-e": ("MTC-E", "English tweets, with each author's inferred gender and race."),
    "latent-hatred": ("Latent Hatred", "Tweets in which hate is implied more often than stated."),
    "founta": ("Founta", "Tweets, labelled as hateful, abusive, normal or spam."),
    "twitteraae": ("TwitterAAE", "Word counts that tell which dialect a text resembles."),
    "opinion-lexicon": ("The Opinion Lexicon", "Lists of positive and negative English words."),
}
# fmt: on
GROUPINGS = {
    TARGET: "The group attacked",
    "target_gender": "The gender attacked",
    "target_race": "The race attacked",
    "author_gender": "The author's gender",
    "author_race": "The author's race",
    DIALECT: "The text's dialect",
    NAMED: "The group named",
}


def dataset_title(name: str) -> str:
    """A user's file keeps its name."""
    return ON.join(DATASETS[part][0] if part in DATASETS else part for part in name.split(ON))


def grouping_title(by: str) -> str:
    return GROUPINGS.get(by, by)


def by_grouping(by: str) -> str:
    """For the middle of a sentence."""
    return f"by {GROUPINGS[by].lower() if by in GROUPINGS else by}"
