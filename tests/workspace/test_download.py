import hashlib

import pytest

from core.errors import HatelensError
from core.workspace.download import Remote, download

CONTENT = b"0123456789" * 1000
RIGHT = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"


def test_a_download_is_checked_and_reports_progress(server, workspace, tmp_path):
    (server.folder / "file").write_bytes(CONTENT)
    seen = []
    path = download(
        Remote("a.bin", f"{server.url}/file", RIGHT),
        tmp_path / "to",
        workspace,
        lambda *step: seen.append(step),
    )
    assert path.read_bytes() == CONTENT
    assert seen[-1] == ("Downloading a.bin", len(CONTENT), len(CONTENT))


@pytest.mark.parametrize(
    ("path", "checksum"), [("absent", None), ("file?cut", None), ("file", "md5:" + "0" * 32)]
)
def test_a_failed_download_says_so_and_leaves_nothing(server, workspace, tmp_path, path, checksum):
    (server.folder / "file").write_bytes(CONTENT)
    with pytest.raises(HatelensError, match="Could not download"):
        download(Remote("a.bin", f"{server.url}/{path}", checksum), tmp_path / "to", workspace)
    assert list((tmp_path / "to").iterdir()) == []
