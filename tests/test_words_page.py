import pytest


def search(app, typed):
    assert not app.text_input(key="search").input(typed).run().exception
    return app


def html_of(app):
    return "".join(element.proto.body for element in app.get("html"))


def test_only_a_word_of_the_table_goes_in_the_url(open_page):
    app = open_page("words", word="friend")
    assert app.subheader[0].value == "“friend”"
    assert search(app, "Love!").query_params["word"] == "love"
    for private in ("my secret plan", "zzyzx", "<script>alert(1)", "cunt"):
        assert "word" not in search(app, private).query_params


def test_a_link_cannot_put_its_own_words_on_the_page(open_page):
    app, plain = open_page("words", word="call 555"), open_page("words")
    assert app.subheader[0].value == plain.subheader[0].value
    assert "Mere mention" in html_of(plain)


@pytest.mark.parametrize("phrase", ["black people", "non-binary"])
def test_a_phrase_gets_its_scores_and_its_marked_posts(open_page, need, phrase):
    need("vidgen")
    shown = html_of(search(open_page("words"), phrase))
    assert "Mere mention" in shown
    assert "names a group" in shown
    assert f"<mark>{phrase}</mark>" in shown


@pytest.mark.parametrize("against", ["Nothing", "gru-race-hard"])
@pytest.mark.parametrize("posts", ["hello", "<img src=x> **Jews** :red[a]\n<img src=x> cunt"])
def test_a_tiny_upload_opens_on_a_word_and_stays_text(open_page, posts, against):
    app = open_page("words", scorer="GRU", against=against, corpus="Your own table…")
    app.file_uploader[0].set_value(("posts.csv", f"text\n{posts}\n".encode(), "text/csv"))
    assert not app.run().exception
    assert not app.error
    assert "One post gives no interval" in html_of(app)
    assert "<mark>" in html_of(app)
    assert "<img" not in html_of(app)
