from playwright.sync_api import expect

from benchmarks.browser import press, visit, write
from tests.families import save_classifier
from tests.publisher import SECOND, publishing


def test_an_altered_hub_model_is_refused_and_a_whole_one_gives_a_verdict(page, serve, tmp_path):
    with (
        publishing(tmp_path / "published") as hub,
        serve(HF_ENDPOINT=hub.url, HF_HUB_CACHE=str(tmp_path / "hub"), NO_PROXY="127.0.0.1") as app,
    ):
        save_classifier("gpt2", hub.folder / SECOND)
        hub.faults["model.safetensors"] = "altered"
        visit(page, f"{app.url}/classify?model=A Hugging Face classifier…")
        write(page, "Hugging Face repository", "some/model")
        expect(page.get_by_text("It is a download of")).to_be_visible()
        press(page, "Download it")
        expect(page.get_by_text("the checksum of model.safetensors is wrong")).to_be_visible()
        hub.faults.clear()
        write(page, "Hugging Face repository", "some/model@main")
        press(page, "Download it")
        expect(page.locator(".verdict")).to_have_count(1)
