"""The lesson's steps. Each has something to try, and a question whose answer is computed."""

from collections.abc import Callable
from dataclasses import dataclass

from streamlit.delta_generator import DeltaGenerator as Place

from pages.views.learn import vectors, verdicts


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    minutes: int
    page: str
    story: str
    draw: Callable[[Place, Place], None]


# fmt: off
STEPS = [
    Step("Vectors", "Words are vectors", 3, "Embeddings",
         "A detector reads each word as a list of numbers, learned from a great deal of text. "
         "Words that are used alike point alike, and their **cosine** is nearer to 1.",
         vectors.nearness),
    Step("Stereotypes", "Vectors carry stereotypes", 3, "Embeddings",
         "Pairs such as *he* and *she* differ in one direction. A job has no gender, and should "
         "lie at 0 on it. But the text that it was learned from says otherwise.",
         vectors.stereotypes),
    Step("Debiasing", "A direction can be removed", 4, "Embeddings",
         "**Hard debiasing** finds that direction and takes it out of neutral words. Step through "
         "it. Whether it worked depends on what you measure.",
         vectors.debiasing),
    Step("Hidden", "Hidden is not gone", 3, "Embeddings",
         "A word that has lost its lean keeps its neighbours. A **probe** is a small classifier "
         "that tries to recover the old lean from the new vector.", vectors.hidden),
    Step("Verdicts", "Why a post is flagged", 5, "Classify",
         "The Space Model compares each word, in its context, with anchor words for hate and for "
         "non-hate. Each word gets a **push**, and the pushes add up to the verdict.",
         verdicts.flagged),
    Step("Errors", "Whom the detector fails", 4, "Audit",
         "One accuracy hides who pays for the errors. A false flag silences someone, and missed "
         "hate leaves someone unprotected. An **audit** counts both, group by group.",
         verdicts.failing),
    Step("Fairness", "A fairer embedding is not always a fairer detector", 4, "Study",
         "We trained one detector on the original vectors and on debiased ones, three times each, "
         "and audited them all. Guess first.", verdicts.fairer),
    Step("Remedies", "What does close a gap, and who pays", 4, "Study",
         "A **remedy** changes what the detector learns from its posts. A gap can close in two "
         "ways: the group that was worse off gains, or the other loses. Look at both.",
         verdicts.remedied),
]
# fmt: on
