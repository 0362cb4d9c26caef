from store.sessions.prose import sentences


def test_code_and_pasted_output_are_not_sentences():
    text = "# Rules\n- Use tabs, e.g. here. Run `a. b` first!\n```\nNever mind.\n```\n> Quoted.\ncart.py:3: bad name\n"
    assert sentences.lines(text) == [["Rules:"], ["- Use tabs, e.g. here.", "Run `a. b` first!"]]


def test_only_a_long_line_that_stops_in_mid_sentence_is_joined_to_the_next():
    start = "Keep the prices in whole cents in every module of the shop and never"
    assert sentences.lines(f"{start}\nuse floats\nround up") == [[f"{start} use floats"], ["round up"]]


def test_of_a_very_long_text_the_start_and_the_end_are_read():
    paste = "> pasted\n" * (sentences.MAX_TEXT // 9)
    found = sentences.lines(f"Start here.\n{paste}In the middle.\n{paste}End here.")
    assert (found[0], found[-1], ["In the middle."] in found) == (["Start here."], ["End here."], False)


def test_topics_are_the_stems_of_the_telling_words():
    assert sentences.topics("Never use Floats for rounding, and don’t touch the tests") == {"float", "round"}
