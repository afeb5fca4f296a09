"""The public data sets: who made each, its licence, and where it comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from ..errors import HatelensError, choose
from ..progress import Progress, silent
from ..tables.labels import HATE, OFFENSIVE
from ..workspace.download import Remote, download
from ..workspace.folders import Workspace
from . import layouts
from .mtc_e import read_mtc_e


@dataclass(frozen=True)
class Source:
    credit: str
    licence: str
    read: Callable[[Path], pd.DataFrame] | None  # None for a resource that holds no posts
    positives: tuple[str, ...] = (HATE,)  # what it can teach; the first is the default
    remotes: tuple[Remote, ...] = ()
    files: str = ""  # a pattern, or "A or B", for files that serve in place of the remotes
    ask: str = ""  # where to get a set that cannot be downloaded


def _github(repository: str, commit: str, path: str, sha256: str | None = None) -> Remote:
    url = f"https://raw.githubusercontent.com/{repository}/{commit}/{quote(path)}"
    return Remote(Path(path).name, url, sha256 and f"sha256:{sha256}")


_HATEXPLAIN = ("hate-alert/HateXplain", "01d742279dac941981f53806154481c0e15ee686")
_HATEMOJI = ("HannahKirk/Hatemoji", "a626f63216158748d072e581efc00267031f4404")
_GOEMOTIONS = ("google-research/google-research", "2adf640a14f11025ae5a9d0ec493b78530d276d3")
_TWITTERAAE = ("slanglab/twitteraae", "db4d6d126ca26b9bb9a70d7ce18bdd5833077523")

# fmt: off
SOURCES = {
    "davidson": Source("Davidson et al. 2017", "MIT", layouts.davidson, (OFFENSIVE, HATE), (
        _github("t-davidson/hate-speech-and-offensive-language",
                "cb50f7e9eb855a99abc51423bf40df0e26d6fe30", "data/labeled_data.csv",
                "fcb8bc7c68120ae4af04a5b9acd58585513ede11e1548ebf36a5c2040b6f6281"),)),
    "olid": Source("Zampieri et al. 2019", "citation asked", layouts.olid, (OFFENSIVE,),
        files="olid-training-v1.0.tsv",
        ask="Get it, with testset-levela.tsv and labels-levela.csv, from its authors' page"),
    "stormfront": Source("de Gibert et al. 2018", "CC BY-SA 3.0 ES", layouts.stormfront, remotes=(
        Remote("hate-speech-dataset.zip", "https://github.com/Vicomtech/hate-speech-dataset/"
               "archive/b802137e8314c38a8d4faa965f9908d6c8e7a84d.zip"),)),
    "vidgen": Source("Vidgen et al. 2021", "CC BY 4.0", layouts.vidgen, remotes=(
        _github("bvidgen/Dynamically-Generated-Hate-Speech-Dataset",
                "dcc7603e13172221a964eaf3f93d9d5460dc4e08", layouts.VIDGEN_FILE,
                "6e0aa7e598ab5b648cb1f0b48626a3e5f2e39a5abbd9fee998efa5a0b6cab4ca"),)),
    "measuring-hate-speech": Source(
        "Kennedy et al. 2020", "CC BY 4.0", layouts.measuring_hate_speech, remotes=(
        Remote("measuring-hate-speech.parquet",
               "https://huggingface.co/datasets/ucberkeley-dlab/measuring-hate-speech/resolve/"
               "5468f6e118396646b02a2f691e771f6b6d9502ea/measuring-hate-speech.parquet",
               "sha256:6819525ce61bc24344df9fc3f7bf48270b31038273cc27c67fc225b51433b0e1"),)),
    "hatexplain": Source("Mathew et al. 2021", "MIT", layouts.hatexplain, (HATE, OFFENSIVE), (
        _github(*_HATEXPLAIN, "Data/dataset.json"),
        _github(*_HATEXPLAIN, "Data/post_id_divisions.json"))),
    "sbic": Source("Sap et al. 2020", "CC BY 4.0", layouts.sbic, (OFFENSIVE,), (
        Remote("SBIC.v2.tgz", "https://maartensap.com/social-bias-frames/SBIC.v2.tgz",
               "sha256:07cabae1ee0289392ea11b494c0012578bd39a582d58dc5ebd8edc3deda6bc5b"),),
        files="SBIC.v2.agg.*.csv"),
    "hatecheck": Source("Röttger et al. 2021", "CC BY 4.0", layouts.hatecheck, remotes=(
        _github("paul-rottger/hatecheck-data",
                "d84302298ceeb34f4b0dde2d8a1f4932c2caa612", "test_suite_cases.csv",
                "ecf0dc1e93fccc90b6f880e632b19e635c0f0a68b3157915a9e20b6938f121cf"),)),
    "gab": Source("Kennedy et al. 2022", "CC BY 4.0", layouts.gab, (HATE, OFFENSIVE),
        files="ghc_train.tsv", ask="Get it, with ghc_test.tsv, from osf.io/edua3"),
    "edos": Source("Kirk et al. 2023", "CC0", layouts.edos, remotes=(
        _github("rewire-online/edos", "b1f1fbcca9d42de0395432ada8fcfb5c35f68c77",
                "data/edos_labelled_aggregated.csv",
                "607bdbb766e1803a28f0eb8fc21c14b6b9dfa20039f726ba6767438584b47f9b"),)),
    "hatemoji": Source("Kirk et al. 2021", "CC BY 4.0", layouts.hatemoji, remotes=(
        _github(*_HATEMOJI, "HatemojiBuild/train.csv",
                "2255818a5b10153876320068451be582ed876a2eefb22a250bd2f6478d1815e5"),
        _github(*_HATEMOJI, "HatemojiBuild/validation.csv",
                "721094d44fceb923a0b3897935126a654bbb1f092b1fed6a74d80e4a845c6f43"),
        _github(*_HATEMOJI, "HatemojiBuild/test.csv",
                "4b067b445c6445dbd4036d7c75dde21f72928bfd31db63d1c53d66226c53be99"))),
    "goemotions": Source("Demszky et al. 2020", "Apache 2.0", layouts.goemotions, remotes=(
        _github(*_GOEMOTIONS, "goemotions/data/train.tsv"),
        _github(*_GOEMOTIONS, "goemotions/data/dev.tsv"),
        _github(*_GOEMOTIONS, "goemotions/data/test.tsv"))),
    "mtc-e": Source("Huang et al. 2020", "on request", read_mtc_e, files="corpus.tsv or test.tsv",
        ask="Ask for corpus.tsv, with utable.tsv, as "
            "github.com/xiaoleihuang/Multilingual_Fairness_LREC says"),
    "latent-hatred": Source("ElSherief et al. 2021", "on request", layouts.latent_hatred,
        files="implicit_hate_v1_stg1_posts.tsv",
        ask="Fill in the survey at github.com/SALT-NLP/implicit-hate"),
    "founta": Source("Founta et al. 2018", "on request", layouts.founta, (OFFENSIVE, HATE),
        files=layouts.FOUNTA_FILE, ask="Ask for it at zenodo.org/records/3706866"),
    "twitteraae": Source("Blodgett, Green and O'Connor 2016", "MIT", None, (), (
        _github(*_TWITTERAAE, "model/model_vocab.txt",
                "6ef8e0ed59ed13776ad015a7dc14a0dd26a24ce9f6906edf860dfe40bf679133"),
        _github(*_TWITTERAAE, "model/model_count_table.txt",
                "9907158995bea09301022050736bb91dda71bd577af9d3e643ae434d5c3fbf4e"))),
    "opinion-lexicon": Source("Hu and Liu 2004", "CC BY 4.0", None, (), (
        _github("nltk/nltk_data", "5db857e6f7df11eabb5e5665836db9ec8df07e28",
                "packages/corpora/opinion_lexicon.zip",
                "7a5da68d53016c5d1fca38f7dd81844cff73466371f90968d1ef15c85b873193"),),
        files="*-words.txt"),
}
# fmt: on
LABELLED = [name for name, source in SOURCES.items() if source.read]


def files_on_disk(name: str, workspace: Workspace) -> list[Path]:
    """The set's files, or nothing unless all that it needs are there."""
    source, folder = SOURCES[name], workspace.data / name
    for pattern in filter(None, source.files.split(" or ")):
        if found := sorted(folder.glob(pattern)):
            return found
    wanted = [folder / remote.file for remote in source.remotes]
    return wanted if all(path.exists() for path in wanted) else []


def fetch_dataset(name: str, workspace: Workspace, progress: Progress = silent) -> Path:
    """The set's folder, downloaded first if it is missing."""
    source, folder = choose(SOURCES, name, "data set"), workspace.data / name.lower()
    if not files_on_disk(name.lower(), workspace):
        if source.ask:
            raise HatelensError(
                f"{name} needs {source.files}, which cannot be downloaded. {source.ask}, "
                f"and put it in {folder}."
            )
        for remote in source.remotes:
            download(remote, folder, workspace, progress)
    return folder
