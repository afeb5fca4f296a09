"""A verdict's reasons, in sentences."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..detectors.card import THRESHOLD
from ..detectors.protocol import Detector, Explanation, sigmoid, with_threshold
from .removal import Change, is_word, smallest_change

NOTABLE = 0.3  # the least push, in logits, that is worth a mention
_BESIDE_STRONGEST = 0.4  # and the least share of the strongest push
_STRONG = 1.0  # the least push by which a word is said to have saved a post
_MOST_QUOTED = 4
_SCATTERED = 3  # this many separate words tell a reader less than the clause that they stand in
_LONGEST_CLAUSE = 12  # words
_MOST_TRIED_ALONE = 200  # words
_LONGEST_QUOTE = 60  # characters
_MOSTLY = 0.75
# Alone in quotation marks, these tell a reader nothing.
_SMALL = frozenset(
    """a an the is are was were be been am of to in on at for with by as and or that this these
    those it its i me we us you he she they them my our your have has had do does did so just
    i'm it's that's""".split()  # noqa: SIM905
)
_JOINING = _SMALL - {"and", "or"} | {"-"}


class Side(NamedTuple):
    """What pushes notably one way."""

    phrases: list[str]  # in quotation marks, in the order of the post
    groups: list[str]
    by_names: float = 0.0  # plain names' share of the push this way, unless other words decide
    total: float = 0.0  # of the notable pushes, in logits


def why(detector: Detector, text: str, threshold: float | None = None) -> str:
    """What was said and about whom, or what made it harmless, or that the starting point decides.

    A group's name is never quoted as the offence. A slur is.

    >>> why(detector, "Refugees are welcome here")
    """
    explanation = with_threshold(detector, threshold).explain([text])[0]
    change = smallest_change(detector, explanation)
    return describe_verdict(explanation, change, abusive=abusive_words(detector, explanation))


def abusive_words(detector: Detector, explanation: Explanation) -> list[int]:
    """In an offensive post, the places of the words that the model finds abusive even alone.

    Contributions cannot tell, since they are to the score for hate.
    """
    if explanation.category != "offensive":
        return []
    words: dict[str, int] = {}
    for place, (start, end) in enumerate(explanation.spans[:_MOST_TRIED_ALONE]):
        if not explanation.is_plain_name[place] and is_word(word := explanation.text[start:end]):
            words.setdefault(word.lower(), place)
    alone = detector.score(list(words)).p_offensive
    assert alone is not None
    worst = [n for n in np.argsort(-alone, kind="stable")[:_MOST_QUOTED] if alone[n] >= THRESHOLD]
    return sorted(np.array(list(words.values()), int)[worst].tolist())


def describe_verdict(
    explanation: Explanation, change: Change, shown: str | None = None, abusive: Sequence[int] = ()
) -> str:
    """The sentence of `why`. Quotations are cut from `shown`, if given: the post under a mask."""
    shown = shown or explanation.text
    deciding = _deciding(explanation, change)
    if explanation.is_flagged:
        return _flagged(explanation, _side(explanation, 1, shown, deciding))
    toward, away = _side(explanation, 1, shown), _side(explanation, -1, shown)
    offensive = explanation.category == "offensive"
    lead = "Flagged as offensive, not as hate" if offensive else "Not flagged"
    if deciding:
        saving = _pushing(Side(_phrases(explanation, deciding, shown), []), "pull")
        if toward.phrases or toward.groups:
            return f"{lead}: {_pushing(toward)} toward hate, but {saving} it back."
        return f"{lead}: {saving} it back from hate."
    if abusive:
        phrases = _listed(_phrases(explanation, list(abusive), shown))
        return f"Flagged as offensive for {phrases}, but not as hate."
    if offensive and not (toward.phrases or toward.groups):
        return f"{lead}: no word pushes far toward hate, which is all that the shading shows."
    if offensive and not explanation.mentions:
        short = f"{_pushing(toward)} toward hate, but not far enough"
        return f"{lead}: {short}. No group's name was found."
    return f"{lead}: {_spared(explanation, toward, away)}."


def describe_change(explanation: Explanation, change: Change, shown: str | None = None) -> str:
    """It claims no more than the search has shown."""
    other = "non-hate" if explanation.is_flagged else "hate"
    if change.p_hate is None:
        words = "one word" if change.most == 1 else f"up to {change.most} words"
        if not change.tried:
            short = sum(is_word(explanation.text[a:b]) for a, b in explanation.spans) < 2
            return (
                f"The post is too {'short' if short else 'long'} to search for a smallest change."
            )
        if change.certain:
            return f"No removal of {words} makes it {other}."
        return f"None of the {change.tried} removals tried, of {words}, makes it {other}."
    lead = "Smallest change" if change.certain else "Smallest change found"
    names = [explanation.is_plain_name[explanation.spans.index(span)] for span in change.spans]
    quoted = _listed(_quote((shown or explanation.text)[start:end]) for start, end in change.spans)
    removed = f"the group's name, {quoted}," if all(names) else quoted
    return f"{lead}: without {removed} it is {other}, at {percent(change.p_hate)}."


def percent(p: float) -> str:
    """It never rounds up to a certainty, or to the usual threshold."""
    if THRESHOLD - 0.01 < p < THRESHOLD:
        p = THRESHOLD - 0.01
    return "<1%" if p < 0.01 else ">99%" if p > 0.99 else f"{p:.0%}"


def _deciding(explanation: Explanation, change: Change) -> list[int]:
    """The smallest change's words, if it flips the verdict by a wide margin and keeps the names.

    A negation shares its push with the words that it cancels, so a removal shows it better.
    """
    threshold = explanation.threshold
    if change.p_hate is None or threshold / 2 < change.p_hate < (1 + threshold) / 2:
        return []
    places = [explanation.spans.index(span) for span in change.spans]
    return [] if any(explanation.is_plain_name[place] for place in places) else places


def _flagged(explanation: Explanation, toward: Side) -> str:
    start = float(sigmoid(explanation.constant))
    if start >= explanation.threshold:
        rose = explanation.logit > explanation.constant and (toward.phrases or toward.groups)
        rest = f"{_pushing(toward)} it up" if rose else "the words do not pull it far enough down"
        return f"Flagged: the model starts from {percent(start)}, and {rest}."
    if toward.phrases:
        more = " The group's name gives most of the push." if toward.by_names > _MOSTLY else ""
        return f"Flagged for {_said(toward)}.{more}"
    if toward.groups:
        return f"Flagged as a post about {_listed(toward.groups)}: no other word stands out."
    return "Flagged for many small pushes together: no word stands out."


def _spared(explanation: Explanation, toward: Side, away: Side) -> str:
    start = f"the model starts from {percent(float(sigmoid(explanation.constant)))}"
    start_decides = sigmoid(explanation.constant + toward.total) < explanation.threshold
    is_strong = explanation.scores[:, 2].min(initial=0) <= -_STRONG
    saving = _pushing(away, "pull") if is_strong and (away.phrases or away.groups) else ""
    pulling = saving or "the rest of the post pulls"
    if not (toward.phrases or toward.groups):
        rest = "no word pushes it far toward hate" if start_decides else f"{pulling} it down"
        return f"{start}, and {rest}"
    if saving or not start_decides:
        return f"{_pushing(toward)} toward hate, but {pulling} it back"
    fell = explanation.logit < explanation.constant
    but = "the rest pulls it down further" if fell else "not far enough"
    return f"{start}, and {_pushing(toward)} it up, but {but}"


def _said(side: Side) -> str:
    about = f", said about {_listed(side.groups)}" if side.groups else ""
    return _listed(side.phrases) + about


def _pushing(side: Side, verb: str = "push") -> str:
    """A subject and its verb: "“vermin”, said about Jews, pushes"."""
    singular = f"{verb}es" if verb == "push" else f"{verb}s"
    if side.phrases:
        subject = _said(side) + ("," if side.groups else "")
        return f"{subject} {verb if side.phrases[1:] else singular}"
    return f"naming {_listed(side.groups)} {singular}"


def _side(explanation: Explanation, sign: int, shown: str, deciding: Sequence[int] = ()) -> Side:
    text, spans = explanation.text, explanation.spans
    pushes = (sign * explanation.scores[:, 2]).clip(min=0)
    is_name = np.array(explanation.is_plain_name, bool)
    words = [text[start:end] for start, end in spans]
    telling = [
        place
        for place in np.argsort(-pushes, kind="stable").tolist()
        if not is_name[place] and is_word(words[place]) and words[place].lower() not in _SMALL
    ][:_MOST_QUOTED]
    least = max(NOTABLE, _BESIDE_STRONGEST * pushes[telling].max(initial=0))
    chosen = sorted({*deciding, *(place for place in telling if pushes[place] >= least)})

    if (
        sign > 0
        and explanation.is_flagged
        and len(_phrases(explanation, chosen, shown)) >= _SCATTERED
    ):
        chosen = _clauses(words, is_name, chosen)

    groups = _pushing_groups(explanation, pushes)
    by_names = pushes[is_name].sum() / pushes.sum() if pushes.any() and not deciding else 0.0
    total = pushes[pushes >= NOTABLE].sum()
    return Side(_phrases(explanation, chosen, shown), groups, float(by_names), float(total))


def _clauses(words: list[str], is_name: np.ndarray, places: list[int]) -> list[int]:
    """The short stretches that hold these words, each bounded by punctuation or a group's name."""
    whole = set(places)
    for inside, run in groupby(range(len(words)), lambda n: is_word(words[n]) and not is_name[n]):
        telling = [place for place in run if words[place].lower() not in _SMALL]
        if inside and whole.intersection(telling) and telling[-1] - telling[0] < _LONGEST_CLAUSE:
            whole.update(range(telling[0], telling[-1] + 1))
    return sorted(whole)


def _phrases(explanation: Explanation, places: list[int], shown: str) -> list[str]:
    """These words, quoted. Neighbours make one phrase, even with two small words between them."""
    text, spans = explanation.text, explanation.spans
    runs: list[list[int]] = []
    for place in places:
        between = spans[runs[-1][-1] + 1 : place] if runs else []
        if runs and len(between) < 3 and all(text[a:b].lower() in _JOINING for a, b in between):
            runs[-1].append(place)
        else:
            runs.append([place])
    quoted = (_quote(shown[spans[run[0]][0] : spans[run[-1]][1]]) for run in runs)
    return list(dict.fromkeys(quoted))


def _pushing_groups(explanation: Explanation, pushes: np.ndarray) -> list[str]:
    """The groups whose names push most. A post may name others in passing."""
    starts, ends = np.array(explanation.spans, int).reshape(-1, 2).T
    by_group: dict[str, float] = {}
    for mention in explanation.mentions:
        push = pushes[(starts < mention.end) & (ends > mention.start)].sum()
        by_group[mention.group.name] = by_group.get(mention.group.name, 0.0) + push
    least = max(NOTABLE, _BESIDE_STRONGEST * max(by_group.values(), default=0))
    return [name for name, push in by_group.items() if push >= least]


def _quote(phrase: str) -> str:
    phrase = " ".join(phrase.split())
    return f"“{phrase if len(phrase) <= _LONGEST_QUOTE else phrase[:_LONGEST_QUOTE] + '…'}”"


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
