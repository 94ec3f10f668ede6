"""The workbench in Chromium."""

from playwright.sync_api import expect

from askrel import Extractor, Schema

TOML = '# Mine.\n[relations.school]\nquestions = ["Where did {x} study?"]  # The first.\nsubject = "person"\n'


def with_text(visit, tmp_path, text, **options):
    (path := tmp_path / "schema.toml").write_text(TOML)
    page = visit(schema_path=path, **options)
    expect(page.locator("#name")).to_have_text("school")
    page.get_by_role("textbox", name="Text").fill(text)
    page.keyboard.press("Escape")
    return page


def test_editing_a_question_moves_the_highlights_and_saves(visit, tmp_path, lives):
    page = with_text(visit, tmp_path, f"😀👩‍🔬 <b>&amp;</b>\n\n{lives['turing']}")
    answers = page.locator("#marks .object")
    expect(answers).to_have_text(["Princeton University"])
    expect(page.locator("#marks .subject").first).to_have_text("Alan Turing")
    expect(page.locator("#marks")).to_contain_text("<b>&amp;</b>")

    page.keyboard.press("q")
    page.keyboard.type("Where was X born?")
    expect(answers).to_have_text(["London"])
    page.get_by_label("Question 2", exact=True).fill("Where did Turing study?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Question 2", exact=True)).to_have_value("Where did {x} study?")
    expect(page.locator("#hint")).to_contain_text("Worded much like")
    page.get_by_label("Question 2", exact=True).fill("Which university did {x} attend?")

    page.reload()
    expect(page.locator("#saved")).to_have_text("Unsaved changes")
    expect(answers).to_have_text(["Princeton University"])
    page.keyboard.press("Control+s")
    expect(page.locator("#toast")).to_have_text("Saved schema.toml.")
    assert Schema.load(tmp_path / "schema.toml").relations["school"].questions == (
        "Where did {x} study?",
        "Which university did {x} attend?",
    )
    assert "# The first." in (tmp_path / "schema.toml").read_text()


def test_judging_by_keyboard_gives_precision_and_recall(visit, tmp_path, lives):
    page = with_text(visit, tmp_path, "\n\n".join(lives.values()))
    expect(page.locator(".candidate.above")).to_have_count(4)
    for key in "aaar":
        page.keyboard.press(key)
    expect(page.locator(".figures b")).to_have_text([page.inner_text("#threshold-shown"), "4", "75%", "100%"])
    page.locator("#threshold").fill("1")
    expect(page.locator(".figures b")).to_have_text(["1.00", "0", "–", "0%"])
    page.keyboard.press("[")
    expect(page.locator("#threshold-shown")).to_have_text("0.95")

    page.locator("#threshold").fill("0.5")
    page.keyboard.press("3")
    expect(page.locator("#rows tr")).to_have_count(3)
    page.keyboard.press("4")
    expect(page.locator(".node")).to_have_count(6)
    page.locator(".node circle").first.click()
    expect(page.locator(".node")).to_have_count(2)

    page.keyboard.press("1")
    page.get_by_label("Question 1", exact=True).fill("When did {x} die?")
    expect(page.locator("#recall")).to_have_text("0%")


def test_ten_decisions_tune_the_threshold(visit, tmp_path):
    names = ["Ann Lee", "Bo Chan", "Cy Diaz", "Di Ross", "Ed Hart"]
    names += ["Fay Wong", "Gus Moss", "Hal King", "Ida Cole", "Jo Park"]
    page = with_text(visit, tmp_path, "\n\n".join(f"{name} studied at Yale University." for name in names))
    expect(page.locator(".candidate")).to_have_count(10)
    page.locator("#threshold").fill("1")
    for key in "aaaaaaaaa":
        page.keyboard.press(key)
    expect(page.locator("#choose")).to_be_hidden()
    page.keyboard.press("r")
    page.select_option("#wanted", "0.8")
    page.click("#choose")
    expect(page.locator("#recall")).to_have_text("100%")
    page.keyboard.press("Control+s")
    expect(page.locator("#toast")).to_have_text("Saved schema.toml.")
    assert 0.5 < Schema.load(tmp_path / "schema.toml").relations["school"].threshold < 1


def test_a_new_relation_by_querification(visit):
    page = visit()
    page.get_by_label("New relation").fill("Captain of")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Querify").click()
    for person, ship in [
        ("Ann Lee", "Petrel"),
        ("Bo Chan", "Osprey"),
        ("Cy Diaz", "Heron"),
        ("Di Ross", "Tern"),
    ]:
        page.fill("#own-text", f"🚢 {person} commanded a ship called {ship} in 1850.")
        page.fill("#own-subject", person)
        page.fill("#own-answers", ship)
        page.keyboard.press("Enter")
    expect(page.locator("#sentences .underlined")).to_have_text(["Tern", "Heron", "Osprey", "Petrel"])
    expect(page.locator(".sentence").first).to_have_text("🚢 X commanded a ship called Tern in 1850.")

    page.fill("#question", "In which year did X command a ship?")
    expect(page.locator("#verdict")).to_contain_text("0 of 4 answered")
    page.fill("#question", "What was the ship that X commanded called?")
    expect(page.locator("#sentences .hit")).to_have_count(4)
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download schema").click()
    saved = Schema.load(download.value.path())
    assert saved.relations["captain_of"].questions == ("What was the ship that {x} commanded called?",)


def test_a_store_keeps_decisions_and_thresholds(visit, store):
    page = visit(store_path=store.path)
    expect(page.locator(".candidate.above")).to_have_count(4)
    rejected = page.locator("[aria-current=true] .answer").inner_text()
    expect(page.locator("#evidence .object").first).to_have_text(rejected)
    page.keyboard.press("r")
    page.locator("#threshold").fill("0.3")
    page.keyboard.press("3")
    expect(page.locator("#rows tr").first).to_be_visible()
    assert rejected not in [fact.object for fact in store.facts()]
    assert store.info().relations["educated_at"].threshold == 0.3

    page.keyboard.press("1")
    page.reload()
    expect(page.locator(".rejected .answer")).to_have_text(rejected)
    page.keyboard.press("u")
    page.keyboard.press("2")
    expect(page.locator("#sentences .underlined")).to_have_count(4)
    page.get_by_role("button", name="Review").click()
    page.click("#try")
    expect(page.locator("#marks .object")).to_have_count(4)
    assert store.info().decisions == 0


def test_right_to_left_text_and_explanations(visit, tmp_path, lives):
    hebrew = "הוא למד מתמטיקה באוניברסיטה העברית ואחר כך עבר לגור בעיר אחרת."
    page = with_text(visit, tmp_path, f"{lives['hopper']}\n\n{hebrew}")
    expect(page.locator("#marks .object")).to_have_text(["Vassar College"])
    left, right = page.evaluate(
        """() => {
            const text = document.getElementById("marks").lastChild, range = new Range();
            range.setStart(text, text.data.indexOf("ה"));
            range.setEnd(text, text.data.indexOf("ה") + 1);
            const english = document.querySelector("#marks .subject");
            return [english, range].map((each) => each.getBoundingClientRect().x);
        }"""
    )
    sheet = page.locator("#sheet").bounding_box()
    assert left - sheet["x"] < 50
    assert sheet["x"] + sheet["width"] - right < 50

    page.dispatch_event("body", "keydown", {"key": "ש", "code": "KeyA"})
    expect(page.locator(".accepted .answer")).to_have_text("Vassar College")
    page.locator(".accepted .claim").click()
    page.keyboard.press("w")
    expect(page.locator(".template").first).to_contain_text("Where did Grace Hopper study?")
    expect(page.locator(".template").first).to_contain_text("no answer")
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="Text").fill(hebrew)
    expect(page.locator("#language")).to_contain_text("in Hebrew")


def test_token_suggestions_library_and_theme(visit):
    page = visit(token="sesame")
    page.fill("#token", "wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#refused")).to_have_text("That is not the token.")
    page.fill("#token", "sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#name")).to_have_text("educated at")
    page.get_by_label("New relation").fill("date_of_birth")
    page.keyboard.press("Enter")
    expect(page.locator("#marks .object").first).to_have_text("10 December 1815")
    count = page.locator("#questions li").count()
    page.click("#suggest")
    page.locator("#suggestions .chip").first.click()
    expect(page.locator("#questions li")).to_have_count(count + 1)

    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.click("#theme")
    assert page.evaluate(background) == light


def test_the_api_docs_work_without_the_network(visit):
    page = visit("/docs")
    page.get_by_text("/api/ask").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Princeton University")


def test_frames_are_listed_and_outlast_a_save(visit, tmp_path):
    frame = '[frames.purchase]\ntriggers = "bought"\nroles.buyer = "Who bought something?"\n'
    (path := tmp_path / "schema.toml").write_text(TOML + frame)
    page = visit(schema_path=path)
    page.get_by_role("textbox", name="Text").fill("Ann bought a car.")
    page.get_by_label("Question 1", exact=True).fill("Where was {x} taught?")
    page.keyboard.press("Control+s")
    page.get_by_role("button", name="Table").click()
    expect(page.locator("#table")).to_contain_text("Ann")
    assert ("taught" in path.read_text(), frame in path.read_text()) == (True, True)


def test_a_stores_frames_are_judged_but_stay_out_of_the_schema(visit, store, reader, scout):
    schema = Schema.loads('[frames.sale]\ntriggers = ["sold"]\nroles = {seller = "Who {x} something?"}')
    store.add("Ann Lee sold a car.", Extractor(schema, reader, scout=scout))
    page = visit(store_path=store.path)
    page.get_by_role("button", name="sale.seller").click()
    expect(page.locator(".candidate .answer")).to_have_text("Ann Lee")
    expect(page.locator("#hint")).to_contain_text("part of a frame")
    page.get_by_role("button", name="Text").click()
    expect(page.locator("#relations li")).to_have_text(["educated at", "place of birth"])

    expect(page.locator("#hint")).to_have_text("")
    page.locator("#questions input").first.fill("Which college did {x} leave?")
    page.get_by_role("button", name=store.path.name).click()
    expect(page.locator("#hint")).to_contain_text("your schema has changed since")
