"""The kinds of detector, and the options that each takes."""

from dataclasses import dataclass

DEFAULT_MODEL = "space"


@dataclass(frozen=True)
class Kind:
    label: str
    options: tuple[str, ...] = ()  # the recipe's fields that apply
    paper: str = "fahim"  # whose splits `--protocol paper` means


_SPACE = ("encoder", "anchors")
_DEBIASING = ("bias", "debias", "k", "strength", "frequent")
_LEARNING = ("teacher", "remedy", "by", "epochs")

KINDS = {
    "space": Kind("Space Model", (*_SPACE, *_DEBIASING, "frozen", "start", "pace", *_LEARNING)),
    "gru": Kind("GRU", ("embedding", *_DEBIASING, "units", *_LEARNING), paper="sun"),
    "ssm": Kind("SSM", _SPACE),
    "semi-ssm": Kind("Semi-SSM", (*_SPACE, "inter", "intra", "epochs")),
    "svm": Kind("TF-IDF SVM"),
    "transfer": Kind("Transfer", ("encoder", "epochs")),
    "zero-shot": Kind("Zero-shot", ("encoder",)),
}
