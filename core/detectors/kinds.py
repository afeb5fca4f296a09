"""The kinds of detector, and the options that each takes."""

from dataclasses import dataclass

DEFAULT_MODEL = "space"


@dataclass(frozen=True)
class Kind:
    label: str
    about: str
    options: tuple[str, ...] = ()  # the recipe's fields that apply
    paper: str = "fahim"  # whose splits `--protocol paper` means


_SPACE = ("encoder", "anchors")
_DEBIASING = ("bias", "debias", "k", "strength", "frequent")
_LEARNING = ("teacher", "remedy", "by", "epochs")

KINDS = {
    "space": Kind(
        "Space Model",
        "An encoder that compares each word, in its context, with anchor words for each class.",
        (*_SPACE, *_DEBIASING, "frozen", "start", "pace", *_LEARNING),
    ),
    "gru": Kind(
        "GRU",
        "A small recurrent network that reads the vectors of a word embedding.",
        ("embedding", *_DEBIASING, "units", *_LEARNING),
        paper="sun",
    ),
    "ssm": Kind("SSM", "The simplest Space Model: fixed anchor words, and no training.", _SPACE),
    "semi-ssm": Kind(
        "Semi-SSM",
        "A Space Model that trains its anchors, and leaves its encoder as it is.",
        (*_SPACE, "inter", "intra", "epochs"),
    ),
    "svm": Kind("TF-IDF SVM", "A linear baseline that counts short runs of letters."),
    "transfer": Kind(
        "Transfer", "A baseline: one trained layer on a frozen encoder.", ("encoder", "epochs")
    ),
    "zero-shot": Kind("Zero-shot", "A baseline: the encoder, with no training.", ("encoder",)),
}
